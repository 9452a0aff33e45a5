// What connect has done on this machine, so that it can be repeated and undone. The hooks read their tokens from it.
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, OWNER_ONLY, read, remove, write } from "./files.js";
import { Failure } from "./terminal.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 *
 * @typedef {object} OriginalValue
 * @property {string[]} path
 * @property {string} [literal] absent if the key was
 * @property {"value" | "item"} [own] connect wrote the whole value, or one item of a list. Otherwise it only made room
 *
 * @typedef {object} Original how a file was before connect first changed it
 * @property {"settings" | "profile" | "script"} kind
 * @property {number} [mode] absent if there was no file
 * @property {OriginalValue[]} values outermost first
 *
 * @typedef {object} Journal
 * @property {string} origin
 * @property {string} [authorities] the file that NODE_EXTRA_CA_CERTS named
 * @property {string} [node] the program that runs the hooks
 * @property {Record<string, string>} tokens by CLI
 * @property {Record<string, number>} renewAt by CLI, in milliseconds since 1970
 * @property {string[]} given the CLIs whose token was handed to connect, and so is not its to revoke
 * @property {string[]} recallOnly the CLIs whose token may not write
 * @property {string[]} plugins the CLIs whose vendor's plugin was pointed at the gateway
 * @property {string[]} links path tags
 * @property {Record<string, string>} remotes what the person agreed to link each tag to
 * @property {Record<string, Original>} files
 */

export const FOLDER = ".config/memgate-connect";

/** Longer than a device code lasts. After a restart, another process can have the id of the one that held the lock. */
const LOCK_LIFETIME = 30 * 60_000;

/** @param {{home: string}} laptop */
export const journalPath = ({ home }) => join(home, FOLDER, "journal.json");

/** @type {(laptop: {home: string, origin?: string}) => Journal} */
export function readJournal(laptop) {
  const later = { renewAt: {}, given: [], recallOnly: [], plugins: [], remotes: {} };
  const text = read(journalPath(laptop));
  if (text === undefined) return { origin: laptop.origin ?? "", tokens: {}, links: [], files: {}, ...later };
  try {
    const journal = { ...later, ...JSON.parse(text.trim()) };
    if (journal.origin && journal.tokens && Array.isArray(journal.links) && journal.files) return journal;
  } catch {
    // Reported below, without the parser's message, which quotes the text.
  }
  throw new Failure(
    `${journalPath(laptop)} is damaged. Delete it and connect again; undo then keeps today's settings.`,
  );
}

/** @type {(laptop: {home: string}, journal: Journal) => void} */
export function writeJournal(laptop, journal) {
  write(journalPath(laptop), `${JSON.stringify(journal, null, 2)}\n`, OWNER_ONLY);
}

/** @param {string} lock */
function isHeld(lock) {
  const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  try {
    // Signal 0 only asks whether the process exists.
    return age < LOCK_LIFETIME && process.kill(Number(read(lock)) || process.pid, 0);
  } catch {
    return false;
  }
}

/**
 * One writer at a time, or one could put back a token that another has just renewed.
 * @type {<T>(laptop: {home: string}, work: () => Promise<T>) => Promise<T>}
 */
export async function withJournalLock({ home }, work) {
  const lock = join(home, `${FOLDER}.lock`);
  try {
    mkdirSync(join(lock, ".."), { recursive: true });
    if (read(lock) !== undefined && !isHeld(lock)) remove(lock);
    writeFileSync(lock, String(process.pid), { flag: "wx" });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw new Failure(`${lock} cannot be written (${codeOf(error)}).`);
    throw new Failure("Another connect or undo is running, or a token is being renewed. Try again when it has ended.");
  }
  try {
    return await work();
  } finally {
    remove(lock);
  }
}
