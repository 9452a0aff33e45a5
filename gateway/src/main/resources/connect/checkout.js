import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { resolve } from "node:path";

/** A hook cannot give up while it waits for git. */
const GIT_TIME_LIMIT = 2000;

/** @param {string} text */
export const hash = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** @type {(directory: string, ...words: string[]) => string | undefined} */
export function git(directory, ...words) {
  try {
    // Windows would otherwise prefer a git.exe that the checkout itself holds.
    const options = { cwd: new URL(".", import.meta.url), timeout: GIT_TIME_LIMIT, windowsHide: true };
    const output = execFileSync("git", ["-C", directory, ...words], { ...options, encoding: "utf8", stdio: "pipe" });
    return output.replace(/\r?\n$/, "") || undefined;
  } catch {
    return undefined;
  }
}

/**
 * A remote's user name and query may hold an access token, and the tag depends on neither.
 * @param {string} remote
 */
export const withoutCredentials = (remote) => remote.replace(/^([a-z][\w+.-]*:\/\/)?[^/]*@/i, "$1").split(/[?#]/)[0];

/** The gateway's rule for a folder, as in GitRemote.java. */
const FOLDER = /^(\w+::)?([A-Z]:|[a-z]:(\/|.*\\)|[/\\~.]|[^:@\\]*\\[^@]*$)/;

/** @param {string} remote */
export const isHosted = (remote) => /^(?!(\w+::)?(git\+)?file:)[^/]+:/i.test(remote) && !FOLDER.test(remote);

/**
 * The hosted origin of the checkout around a directory.
 * @param {string} directory
 */
export function remoteAt(directory) {
  const remote = git(directory, "remote", "get-url", "origin");
  return remote && isHosted(remote) ? withoutCredentials(remote) : undefined;
}

/** @param {string} path */
export const pathTagsOf = (path) => ["omp", "codex"].map((cli) => `${cli}_project_${hash(path)}`);

/**
 * The checkout around a directory. OMP and Codex hash the directory that they are started in.
 * @param {string} directory
 */
export function checkoutAt(directory) {
  const top = git(directory, "rev-parse", "--show-toplevel");
  if (!top) return undefined;
  const root = resolve(top);
  return { root, remote: remoteAt(directory), pathTags: [...new Set([root, directory])].flatMap(pathTagsOf) };
}
