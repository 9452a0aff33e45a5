// Reads and edits TOML in place, as settings-text.js does JSON, so that every byte around an edit stays.
import { lineEnding } from "./files.js";
import { Failure } from "./terminal.js";

/**
 * @typedef {object} Statement a table's header, or a key with its value
 * @property {string[]} path
 * @property {number} depth how much of the path the enclosing table gives
 * @property {number} start
 * @property {number} [valueStart] absent for a header
 * @property {number} end
 * @property {boolean} inline whether it stands between braces
 */

const MAX_DEPTH = 100;
const GAP = /(?:\s|#.*)*/y;
const KEY = /[ \t]*([\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*/y;
const SCALAR = /"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w+.:-]+(?: \d[\w+.:-]+)?/y;

/** @param {string} key */
function unquote(key) {
  if (!/^["']/.test(key)) return key;
  return key.startsWith("'") ? key.slice(1, -1) : key.slice(1, -1).replace(/\\(["\\])/g, "$1");
}

/** @param {string} text */
function parse(text) {
  /** @type {Statement[]} */
  const statements = [];
  let at = 0;

  /** @param {RegExp} pattern */
  function take(pattern) {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  }

  /** @type {() => never} */
  const fail = () => {
    throw new Failure(`is not TOML: see line ${text.slice(0, at).split("\n").length}`);
  };

  function keys() {
    const path = [];
    do path.push(unquote((take(KEY) ?? fail())[1]));
    while (take(/\./y));
    return path;
  }

  /** @type {(table: string[], inline: boolean) => void} */
  function pair(table, inline) {
    const start = at;
    const path = [...table, ...keys()];
    if (!take(/=[ \t]*/y)) fail();
    const valueStart = at;
    value(path);
    statements.push({ path, depth: table.length, start, valueStart, end: at, inline });
  }

  /** @param {string[]} path */
  function value(path) {
    const open = take(/[[{]/y)?.[0];
    if (path.length > MAX_DEPTH || (!open && !take(SCALAR))) fail();
    while (open && take(GAP) && !take(open === "[" ? /]/y : /}/y)) {
      if (open === "[") value([...path, "[]"]);
      else pair(path, true);
      take(GAP);
      take(/,/y);
    }
  }

  for (let table = /** @type {string[]} */ ([]); take(GAP) && at < text.length;) {
    const start = at;
    const brackets = take(/\[\[?/y)?.[0];
    if (!brackets) {
      pair(table, false);
      continue;
    }
    table = brackets === "[" ? keys() : [...keys(), "[]"];
    if (!take(/]]?/y)) fail();
    statements.push({ path: table, depth: table.length, start, end: at, inline: false });
  }
  return statements;
}

/** @type {(path: string[], prefix: string[]) => boolean} */
const startsWith = (path, prefix) => prefix.every((key, index) => path[index] === key);

/** @type {(statements: Statement[], path: string[]) => Statement | undefined} */
const find = (statements, path) =>
  statements.find((each) => each.path.length === path.length && startsWith(each.path, path));

/** @param {string[]} path */
const dotted = (path) => path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".");

/** @type {(text: string, position: number) => number} */
const lineEnd = (text, position) => position + text.slice(position).search(/\r?\n|$/);

/** @type {(text: string, start: number, end: number, insertion?: string) => string} */
const splice = (text, start, end, insertion = "") => text.slice(0, start) + insertion + text.slice(end);

/**
 * The value as it is written. A table that is not written between braces is given as if it were, without its contents.
 * @type {(text: string, path: string[]) => string | undefined}
 */
export function literalAt(text, path) {
  const statements = parse(text);
  const found = find(statements, path);
  if (found?.valueStart !== undefined) return text.slice(found.valueStart, found.end);
  if (statements.some((each) => each !== found && startsWith(each.path, path))) return "{…}";
  return found && "{}";
}

/**
 * A table can be defined only once, so a key goes wherever its table already is, and otherwise into a new one at the end.
 * @type {(text: string, path: string[], literal: string) => string}
 */
export function put(text, path, literal) {
  const statements = parse(text);
  const old = find(statements, path);
  if (old?.valueStart !== undefined) return splice(text, old.valueStart, old.end, literal);

  const table = path.slice(0, -1);
  const braces = statements.find((each) => each.valueStart !== undefined && startsWith(table, each.path));
  if (braces?.valueStart !== undefined) {
    if (text[braces.valueStart] !== "{") throw new Failure(`has a "${dotted(braces.path)}" that is not a table`);
    const inside = braces.valueStart + 1;
    const comma = /^\s*}/.test(text.slice(inside)) ? "" : ",";
    return splice(text, inside, inside, `${dotted(path.slice(braces.path.length))} = ${literal}${comma}`);
  }
  const newLine = lineEnding(text);
  const neighbour = statements.find(
    (each) => !each.inline && each.depth <= table.length && startsWith(each.path, table),
  );
  const end = neighbour ? lineEnd(text, neighbour.end) : text.search(/(\r?\n)?$/);
  const header = neighbour ? "" : `${newLine}${newLine}[${dotted(table)}]`;
  const key = dotted(path.slice(neighbour?.depth ?? table.length));
  return splice(text, end, end, `${header}${newLine}${key} = ${literal}`);
}

/**
 * Takes out a key, or the header of a table that is empty.
 * @type {(text: string, path: string[]) => string}
 */
export function drop(text, path) {
  const found = find(parse(text), path);
  if (!found) return text;
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)];
  if (found.inline)
    return /^\s*,/.test(after) ? before + after.replace(/^\s*,/, "") : before.replace(/,\s*$/, "") + after;
  const lead = found.valueStart === undefined ? /(\r?\n){0,2}[ \t]*$/ : /(\r?\n)?[ \t]*$/;
  return before.replace(lead, "") + text.slice(lineEnd(text, found.end));
}
