// Brings one settings file to what connect wants in it, and back to how it was. Nothing here writes.
import { isDeepStrictEqual } from "node:util";
import { modeOf, OWNER_ONLY, read } from "./files.js";
import * as json from "./settings-text.js";
import { Failure } from "./terminal.js";
import * as toml from "./toml-text.js";

/**
 * @typedef {import("./journal.js").Original} Original
 * @typedef {import("./journal.js").OriginalValue} OriginalValue
 *
 * @typedef {object} Edit
 * @property {string} path
 * @property {string[]} at
 * @property {unknown} value
 * @property {string} [command] makes the value an item in the list of hooks there, which runs this
 * @property {boolean} [isToken]
 */

/** Every command of connect's names its folder, which tells its hooks from others. */
const OWN_HOOK = /memgate-connect[\\/]/;

/** @param {string} path */
const syntaxOf = (path) => (path.endsWith(".toml") ? toml : json);

/**
 * Names the file in a fault that the parser found.
 * @type {<T>(path: string, work: () => T) => T}
 */
export function inFile(path, work) {
  try {
    return work();
  } catch (error) {
    throw error instanceof Failure ? new Failure(`${path} ${error.message}.`) : error;
  }
}

/**
 * An empty or missing file counts as one with no settings.
 * @param {string} path
 */
export function readSettings(path) {
  const text = read(path) ?? "";
  if (syntaxOf(path) === toml) return text || "\n";
  return text.trim() === "" ? `${text}{}\n` : text;
}

/**
 * A value of the file, as it is written.
 * @type {(path: string, ...keys: string[]) => string | undefined}
 */
export function literalIn(path, ...keys) {
  const text = readSettings(path);
  return inFile(path, () => syntaxOf(path).literalAt(text, keys));
}

/**
 * Where the commands of an event's hooks are. Most hosts keep them in groups.
 * @type {(text: string, at: string[]) => {at: string[], command: string}[]}
 */
export const hooksAt = (text, at) =>
  json.keysAt(text, at).flatMap((index) => {
    const command = json.stringAt(text, [...at, index, "command"]);
    return command ? [{ at: [...at, index], command }] : hooksAt(text, [...at, index, "hooks"]);
  });

/**
 * Another installer may have put its hook into connect's group, which then stays.
 * @type {(text: string, at: string[]) => string}
 */
const withoutOwnHooks = (text, at) =>
  hooksAt(text, at)
    .filter(({ command }) => OWN_HOOK.test(command))
    .reduceRight((rest, hook) => {
      const isAlone = json.keysAt(rest, hook.at.slice(0, -1)).length === 1;
      return json.drop(rest, isAlone ? hook.at.slice(0, at.length + 1) : hook.at);
    }, text);

/** @type {(text: string, edit: Edit) => boolean} */
function holds(text, { path, at, value, command }) {
  if (command) return hooksAt(text, at).some((hook) => hook.command === command);
  try {
    return isDeepStrictEqual(JSON.parse(syntaxOf(path).literalAt(text, at) ?? ""), value);
  } catch {
    return false;
  }
}

/** @type {(text: string, edit: Edit) => string} */
export function withEdit(text, edit) {
  const { path, at, value, command } = edit;
  if (holds(text, edit)) return text;
  const literal = JSON.stringify(value);
  return command ? json.append(withoutOwnHooks(text, at), at, literal) : syntaxOf(path).put(text, at, literal);
}

/** @type {(path: string, text: string, value: OriginalValue) => string} */
function putBack(file, text, { path, literal, own }) {
  const { literalAt, put, drop } = syntaxOf(file);
  if (own === "item") return withoutOwnHooks(text, path);
  if (literal !== undefined) return literalAt(text, path.slice(0, -1)) ? put(text, path, literal) : text;
  const holdsOthers = !own && /^[{[]\s*[^\s\]}]/.test(literalAt(text, path) ?? "");
  return holdsOthers ? text : drop(text, path);
}

/**
 * The file without these values of connect's, and with all changes made since.
 * @type {(path: string, values: OriginalValue[]) => string}
 */
export function without(path, values) {
  const current = readSettings(path);
  return inFile(path, () => values.reduceRight((text, value) => putBack(path, text, value), current));
}

/** @type {(text: string, edit: Edit) => OriginalValue[]} */
function originalsOf(text, { path, at, command }) {
  const { literalAt } = syntaxOf(path);
  const above = (command ? at : at.slice(0, -1)).map((_, depth) => at.slice(0, depth + 1));
  const made = above.filter((keys) => !literalAt(text, keys)).map((keys) => ({ path: keys }));
  return [...made, command ? { path: at, own: "item" } : { path: at, own: "value", literal: literalAt(text, at) }];
}

/**
 * Also takes back what an earlier run wrote and this one does not want, such as a token for a plugin that is gone.
 * @type {(path: string, edits: Edit[], earlier?: Original) => import("./changes.js").Change}
 */
export function settingsChange(path, edits, earlier) {
  const recorded = earlier?.values ?? [];
  const outdated = recorded.filter(
    (value) => !edits.some(({ at }) => value.path.every((key, depth) => at[depth] === key)),
  );
  const before = without(path, outdated);
  const values = recorded.filter((value) => !outdated.includes(value));
  /** @param {OriginalValue} value */
  const isRecorded = ({ path: keys, own }) =>
    values.some((other) => isDeepStrictEqual(other.path, keys) && (other.own === "item") === (own === "item"));
  return inFile(path, () => {
    for (const value of edits.flatMap((edit) => originalsOf(before, edit))) if (!isRecorded(value)) values.push(value);
    /** @param {Edit} edit */
    const describe = ({ at, value, command }) =>
      `${!command && syntaxOf(path).literalAt(before, at) ? "replace" : "add"} ${at.join(".")}: ` +
      (command ?? (typeof value === "string" && value ? value : JSON.stringify(value)));
    return {
      path,
      text: edits.reduceRight(withEdit, before),
      holdsToken: edits.some(({ isToken }) => isToken),
      mode: edits.some(({ isToken }) => isToken) ? OWNER_ONLY : (modeOf(path) ?? OWNER_ONLY),
      summary: [
        ...edits.filter((edit) => !holds(before, edit)).map(describe),
        ...outdated.map((value) => `take back ${value.path.join(".")}`),
      ],
      original: { kind: "settings", mode: earlier ? earlier.mode : modeOf(path), values },
    };
  });
}
