// The work that no prompt should wait for: sending old captures, and renewing tokens.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { read, write } from "../files.js";
import { caller, isRefusal, TOKEN } from "../gateway.js";
import { readJournal, withJournalLock, writeJournal } from "../journal.js";
import { Failure } from "../terminal.js";
import { Spool } from "./spool.js";

/** @typedef {import("../journal.js").Journal} Journal */

/** @type {(journal: Journal, cli: string) => boolean} */
export const isRenewalDue = ({ renewAt }, cli) => renewAt[cli] <= Date.now();

/**
 * Halfway, which leaves a laptop the other half to be switched on.
 * @param {string | null | undefined} expiresAt
 */
export const renewalTime = (expiresAt) =>
  expiresAt ? Math.round((Date.now() + Date.parse(expiresAt)) / 2) : undefined;

/** In a process of its own, which the host neither waits for nor ends. */
export function startUpkeep() {
  const script = fileURLToPath(new URL("background.js", import.meta.url));
  const options = { cwd: new URL(".", import.meta.url), detached: true, windowsHide: true };
  spawn(process.execPath, [script], { ...options, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}

/**
 * A file that cannot be changed is left for doctor to name. Another may have the new secret already, and its first use
 * would lock the hooks out if they kept the old one.
 * @type {(path: string, old: string, token: string) => void}
 */
function replaceIn(path, old, token) {
  try {
    const text = read(path);
    if (text?.includes(old)) write(path, text.replaceAll(old, token));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

/**
 * The old secret works until the new one is first used, so a plugin's copy of it is replaced before the hooks' is.
 * @type {(home: string, journal: Journal, cli: string) => Promise<void>}
 */
async function renew(home, journal, cli) {
  const old = journal.tokens[cli];
  const holders = Object.keys(journal.tokens).filter((name) => journal.tokens[name] === old);
  const { token = old, expiresAt } = await caller(journal, old)("POST", "/self/token/renewal").catch((error) => {
    if (isRefusal(error, 403)) return {};
    throw error;
  });
  if (!TOKEN.test(token)) throw new Failure("The gateway's answer lacks a token.");
  if (token !== old) Object.keys(journal.files).forEach((path) => replaceIn(path, old, token));
  const next = renewalTime(expiresAt);
  for (const name of holders) {
    journal.tokens[name] = token;
    if (next) journal.renewAt[name] = next;
    else delete journal.renewAt[name];
  }
  writeJournal({ home }, journal);
}

/**
 * What fails is tried again when the next hook runs.
 * @param {string} home
 */
export async function upkeep(home) {
  const spool = new Spool(home);
  spool.sweep();
  await spool.send(readJournal({ home }));
  /** @param {Journal} journal */
  const due = (journal) => Object.keys(journal.tokens).filter((cli) => isRenewalDue(journal, cli));
  for (const cli of due(readJournal({ home }))) {
    await withJournalLock({ home }, async () => {
      const journal = readJournal({ home });
      if (due(journal).includes(cli)) await renew(home, journal, cli);
    }).catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
  }
}
