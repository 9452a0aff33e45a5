// Reads and edits JSON, JSONC and JSON5 in place, so that every byte around an edit stays as its owner wrote it.
import { lineEnding } from "./files.js";
import { Failure } from "./terminal.js";

/**
 * @typedef {{start: number, end: number, members?: Member[], isList?: boolean}} Value a list's members have their index as key
 * @typedef {{key: string, start: number, value: Value, comma?: number}} Member
 */

const MAX_DEPTH = 100;
const GAP = /\s+|\/\/[^\r\n]*|\/\*[^]*?\*\//y;
const WORD = /[\p{L}\p{N}_$+.-]+/uy;

/** @param {string} literal */
function unquote(literal) {
  if (!/^["']/.test(literal)) return literal;
  return literal
    .slice(1, -1)
    .replace(/\\(?:u([0-9a-f]{4})|([^]))/gi, (_, hex, plain) => plain ?? String.fromCharCode(parseInt(hex, 16)));
}

/** @param {string} text */
function parse(text) {
  let at = 0;
  const fault = () => new Failure(`is not a JSON object: see line ${text.slice(0, at).split("\n").length}`);

  /** @param {RegExp} pattern */
  function take(pattern) {
    pattern.lastIndex = at;
    const found = pattern.test(text);
    if (found) at = pattern.lastIndex;
    return found;
  }

  function peek() {
    while (take(GAP));
    return text[at];
  }

  function scalar() {
    const quote = peek();
    const start = at;
    if (quote === '"' || quote === "'") {
      for (at++; text[at] !== quote; at += text[at] === "\\" ? 2 : 1) {
        if (at >= text.length) throw fault();
      }
      at++;
    } else if (!take(WORD)) {
      throw fault();
    }
    return { start, end: at };
  }

  /** @type {(depth: number) => Value} */
  function value(depth) {
    const open = peek();
    if (open !== "{" && open !== "[") return scalar();
    if (depth === MAX_DEPTH) throw new Failure(`is nested more than ${MAX_DEPTH} deep`);
    const close = open === "{" ? "}" : "]";
    const start = at++;
    /** @type {Member[]} */
    const members = [];
    while (peek() !== close) {
      const key = open === "{" ? scalar() : undefined;
      if (key && !(peek() && take(/:/y))) throw fault();
      const content = value(depth + 1);
      const comma = peek() === "," ? at++ : undefined;
      if (comma === undefined && peek() !== close) throw fault();
      const name = key ? unquote(text.slice(key.start, key.end)) : String(members.length);
      members.push({ key: name, start: (key ?? content).start, value: content, comma });
    }
    return { start, end: ++at, members, isList: open === "[" };
  }

  const root = value(0);
  if (!root.members || root.isList || peek() !== undefined) throw fault();
  return root;
}

/**
 * Of a repeated key the last counts, as it does for the clients.
 * @type {(root: Value, path: string[]) => Value | undefined}
 */
const find = (root, path) =>
  path.reduce(
    (value, key) => value?.members?.findLast((member) => member.key === key)?.value,
    /** @type {Value | undefined} */ (root),
  );

/** @type {(text: string, start: number, end: number, insertion?: string) => string} */
const splice = (text, start, end, insertion = "") => text.slice(0, start) + insertion + text.slice(end);

/** @type {(text: string, position: number) => string} */
const indentAt = (text, position) => /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", position) + 1))?.[0] ?? "";

/**
 * The value as it is written.
 * @type {(text: string, path: string[]) => string | undefined}
 */
export function literalAt(text, path) {
  const value = find(parse(text), path);
  return value && text.slice(value.start, value.end);
}

/**
 * The value, if it is a string with something in it.
 * @type {(text: string, path: string[]) => string | undefined}
 */
export function stringAt(text, path) {
  const literal = literalAt(text, path) ?? "";
  return (/^["']/.test(literal) && unquote(literal)) || undefined;
}

/**
 * Makes any objects on the way. A new member goes first, where it needs no change to its neighbours.
 * @type {(text: string, path: string[], literal: string) => string}
 */
export function put(text, path, literal) {
  const root = parse(text);
  const old = find(root, path);
  if (old) return splice(text, old.start, old.end, literal);
  const above = path.slice(0, -1);
  const parent = find(root, above);
  if (!parent) return put(put(text, above, "{}"), path, literal);
  if (!parent.members || parent.isList) throw new Failure(`has a "${above.join(".")}" that is not an object`);

  const member = `${JSON.stringify(path.at(-1))}: ${literal}`;
  const inside = parent.start + 1;
  const [first] = parent.members;
  const newLine = lineEnding(text) + indentAt(text, parent.start);
  if (!first) {
    const closesOnSameLine = !/^[ \t]*\r?\n/.test(text.slice(inside));
    return splice(text, inside, inside, `${newLine}  ${member}${closesOnSameLine ? newLine : ""}`);
  }
  const ownLine = /^\r?\n/.test(text.slice(inside));
  return splice(text, inside, inside, `${ownLine ? lineEnding(text) + indentAt(text, first.start) : ""}${member},`);
}

/**
 * An object's keys, or a list's indexes.
 * @type {(text: string, path: string[]) => string[]}
 */
export const keysAt = (text, path) => find(parse(text), path)?.members?.map(({ key }) => key) ?? [];

/**
 * Adds to the end of a list, so that the other items keep their indexes.
 * @type {(text: string, path: string[], literal: string) => string}
 */
export function append(text, path, literal) {
  const list = find(parse(text), path);
  if (!list) return put(text, path, `[${literal}]`);
  if (!list.isList) throw new Failure(`has a "${path.join(".")}" that is not a list`);
  const last = list.members?.at(-1)?.value;
  if (!last) return splice(text, list.start + 1, list.start + 1, literal);
  const gap = /^\r?\n/.test(text.slice(last.end)) ? lineEnding(text) + indentAt(text, last.start) : "";
  return splice(text, last.end, last.end, `,${gap}${literal}`);
}

/** @type {(text: string, path: string[]) => string} */
export function drop(text, path) {
  const parent = find(parse(text), path.slice(0, -1));
  const members = parent?.members ?? [];
  const index = members.findLastIndex((member) => member.key === path.at(-1));
  if (!parent || index < 0) return text;

  const { start, value, comma } = members[index];
  const edited = comma === undefined ? text : splice(text, comma, comma + 1);
  const [before, after] = [edited.slice(0, start), edited.slice(value.end)];
  if (before.trimEnd().length === parent.start + 1 && /^\s*[}\]]/.test(after)) {
    return before.trimEnd() + after.trimStart();
  }
  const line = before.lastIndexOf("\n");
  const hadOwnLine = line >= 0 && before.slice(line).trim() === "" && /^\r?\n/.test(after);
  const rest = (hadOwnLine ? before.slice(0, line).replace(/\r$/, "") : before) + after;
  const stranded = comma === undefined ? members[index - 1]?.comma : undefined;
  return stranded === undefined ? rest : splice(rest, stranded, stranded + 1);
}
