// Keeps each capture in a private file until the gateway has it. Several hooks may work here at once with no lock: a
// file appears in one step, and the gateway stores a capture once however many of them send it.
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../checkout.js";
import { codeOf, namesIn, OWNER_ONLY, read, remove, write } from "../files.js";
import { caller, Refusal } from "../gateway.js";
import { FOLDER } from "../journal.js";
import { Failure } from "../terminal.js";

/** @typedef {{cli: string, sessionId?: string, remote?: string, turns: {role: string, content: string}[]}} Capture */

export const MAX_CAPTURES = 2000;
export const MAX_BYTES = 64 * 1024 * 1024;

/** Prompts that got no answer, as when the host was closed, are sent alone after this long. */
const ABANDONED_AFTER = 6 * 3600_000;
const MAX_UNANSWERED = 50;

/** These say that the capture itself is at fault, so that sending it again is no use. */
const FINAL_REFUSALS = [400, 413, 422];

/** @param {string} path */
const statOf = (path) => statSync(path, { throwIfNoEntry: false });

/**
 * Another hook may have moved the file first.
 * @type {(from: string, to: string) => void}
 */
function move(from, to) {
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

/**
 * Undefined if the file is gone or damaged.
 * @type {(path: string) => Capture | undefined}
 */
function readCapture(path) {
  try {
    return JSON.parse(read(path) ?? "");
  } catch {
    return undefined;
  }
}

/** The turn that a session is in: what has been said, until the answer makes a capture of it. */
class OpenTurn {
  #stem;
  #empty;
  #onClose;

  /**
   * @param {string} stem the path of its files, less their endings
   * @param {Capture} empty
   * @param {(path: string) => void} onClose
   */
  constructor(stem, empty, onClose) {
    this.#stem = stem;
    this.#empty = empty;
    this.#onClose = onClose;
  }

  /**
   * A host runs both the user's hooks and the managed ones. Whichever comes first has the session.
   * @param {string} installer
   */
  belongsTo(installer) {
    try {
      writeFileSync(`${this.#stem}.owner`, installer, { flag: "wx", mode: OWNER_ONLY });
      return true;
    } catch (error) {
      return codeOf(error) !== "EEXIST" || read(`${this.#stem}.owner`) === installer;
    }
  }

  /** @param {string} brief what the session's start recalled, which its first prompt need not repeat */
  keepBrief(brief) {
    if (brief) writeFileSync(`${this.#stem}.brief`, brief, { mode: OWNER_ONLY });
    return brief;
  }

  takeBrief() {
    const brief = read(`${this.#stem}.brief`);
    if (brief !== undefined) remove(`${this.#stem}.brief`);
    return brief ?? "";
  }

  /** @type {(role: string, content: string, remote?: string) => void} */
  add(role, content, remote) {
    if (!content.trim()) return;
    const capture = readCapture(`${this.#stem}.open`) ?? { ...this.#empty, remote };
    const turns = [...capture.turns, { role, content }];
    write(`${this.#stem}.open`, JSON.stringify({ ...capture, turns }), OWNER_ONLY);
    if (turns.length >= MAX_UNANSWERED) this.close();
  }

  close() {
    this.#onClose(`${this.#stem}.open`);
  }
}

export class Spool {
  #folder;

  /** @param {string} home */
  constructor(home) {
    this.#folder = join(home, FOLDER, "spool");
  }

  get folder() {
    return this.#folder;
  }

  /** @type {(cli: string, session: string) => OpenTurn} */
  turnOf(cli, session) {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const stem = join(this.#folder, hash(`${cli} ${session}`));
    return new OpenTurn(stem, { cli, sessionId: session || undefined, turns: [] }, (path) => this.#enqueue(path));
  }

  /** Fails if the disk is full or the folder is somebody else's. */
  tryWriting() {
    write(join(this.#folder, "trial"), "trial", OWNER_ONLY);
    remove(join(this.#folder, "trial"));
  }

  /** Whether a capture waits, or a session has left files behind. */
  hasWork() {
    return this.#files(/\.capture$/).length + this.#abandoned().length > 0;
  }

  census() {
    const [waiting, refused] = [/\.(capture|open)$/, /\.refused$/].map((ending) => this.#files(ending).length);
    return { waiting, refused, dropped: statOf(join(this.#folder, "dropped"))?.size ?? 0 };
  }

  /** Queues the turns of sessions that have been quiet for so long, and deletes their other files. */
  sweep(quietFor = ABANDONED_AFTER) {
    for (const path of this.#abandoned(quietFor)) {
      if (path.endsWith(".open")) this.#enqueue(path);
      else remove(path);
    }
  }

  /**
   * Sends the oldest first, and nothing that comes after a failure in the same CLI and repository, so that a session
   * stays in order and one team's refusal holds up no other's captures.
   * @param {import("../journal.js").Journal} journal
   * @returns {Promise<Map<string, string>>} why each CLI's captures still wait
   */
  async send(journal) {
    const stuck = new Map();
    const held = new Set();
    for (const path of this.#files(/\.capture$/)) {
      const { cli = "", ...capture } = readCapture(path) ?? {};
      const queue = JSON.stringify([cli, "remote" in capture ? capture.remote : null]);
      if (held.has(queue)) continue;
      try {
        if (!cli) throw new Refusal(400, {});
        if (!journal.tokens[cli]) throw new Failure("It has no token.");
        const captureId = path.slice(this.#folder.length + 1);
        await caller(journal, journal.tokens[cli])("POST", "/hooks/capture", { ...capture, captureId });
        remove(path);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        if (error instanceof Refusal && FINAL_REFUSALS.includes(error.status)) {
          move(path, `${path}.refused`);
        } else {
          held.add(queue);
          stuck.set(cli, error.message);
        }
      }
    }
    return stuck;
  }

  delete() {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** @param {RegExp} pattern */
  #files(pattern) {
    return namesIn(this.#folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(this.#folder, name));
  }

  #abandoned(quietFor = ABANDONED_AFTER) {
    const others = this.#files(/^(?!dropped$|.*\.(capture|refused)$)/);
    return others.filter((path) => Math.floor(statOf(path)?.mtimeMs ?? Infinity) <= Date.now() - quietFor);
  }

  /**
   * Past its bounds the spool loses its oldest captures, and counts them by the length of a file.
   * @param {string} path
   */
  #enqueue(path) {
    move(path, join(this.#folder, `${Date.now()}-${randomUUID()}.capture`));
    let bytes = 0;
    for (const [index, kept] of this.#files(/\.(capture|refused)$/)
      .reverse()
      .entries()) {
      bytes += statOf(kept)?.size ?? 0;
      if (index < MAX_CAPTURES && bytes <= MAX_BYTES) continue;
      remove(kept);
      appendFileSync(join(this.#folder, "dropped"), ".", { mode: OWNER_ONLY });
    }
  }
}
