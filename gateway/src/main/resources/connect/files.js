import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Failure } from "./terminal.js";

export const OWNER_ONLY = 0o600;

/** @param {unknown} error */
export const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/**
 * The file's text with any BOM, or undefined if there is no such file.
 * @param {string} path
 */
export function read(path) {
  let bytes;
  try {
    bytes = fs.readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new Failure(`${path} cannot be read (${codeOf(error)}).`);
  }
  const text = bytes.toString("utf8");
  if (bytes.includes(0) || !Buffer.from(text).equals(bytes)) {
    throw new Failure(`${path} is not UTF-8. Save it as UTF-8, and run this again.`);
  }
  return text;
}

/**
 * Where a write lands: dotfile managers keep settings behind symbolic links.
 * @param {string} path
 */
export const target = (path) => (fs.existsSync(path) ? fs.realpathSync(path) : path);

/** @param {string} path */
export const modeOf = (path) => (fs.existsSync(path) ? fs.statSync(path).mode & 0o777 : undefined);

/**
 * Replaces the file in one step, so that no client ever reads a token without its addresses.
 * @param {string} path
 * @param {string} text
 */
export function write(path, text, mode = modeOf(path) ?? 0o644) {
  const real = target(path);
  const draft = `${real}.${randomUUID()}`;
  try {
    fs.mkdirSync(dirname(real), { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, text, { mode: OWNER_ONLY, flag: "wx", flush: true });
    fs.chmodSync(draft, mode);
    fs.renameSync(draft, real);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw new Failure(`${path} cannot be written (${codeOf(error)}).`);
  }
}

/** @param {string} path */
export const remove = (path) => fs.rmSync(path, { force: true });

/**
 * The names in a folder, and none if it cannot be listed.
 * @param {string} folder
 */
export function namesIn(folder) {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/**
 * Where a command is installed.
 * @type {(laptop: import("./clients.js").Laptop, command: string) => string | undefined}
 */
export function onPath({ env, platform }, command) {
  const endings = platform === "win32" ? [".exe", ".cmd", ".ps1"] : [""];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => endings.map((ending) => join(folder, command + ending))).find(fs.existsSync);
}

/** @param {string} text */
export const lineEnding = (text) => (text.includes("\r\n") ? "\r\n" : "\n");
