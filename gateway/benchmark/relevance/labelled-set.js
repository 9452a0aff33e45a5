import { readFileSync } from "node:fs";

/** @param {string} file */
const lines = (file) =>
  readFileSync(new URL(file, import.meta.url), "utf8")
    .split(/\r?\n/)
    .filter((line) => line !== "" && !line.startsWith("#"));

/** By id. */
const notes = new Map(lines("notes.txt").map((line) => [line.split(" ")[0], line.slice(line.indexOf(" ") + 1)]));

export const NOTES = [...notes.values()];

/** @param {string} id */
function note(id) {
  const text = notes.get(id);
  if (text === undefined) throw new Error(`prompts.txt names the note "${id}", which notes.txt lacks.`);
  return text;
}

/** @typedef {(typeof PROMPTS)[number]} Prompt */

export const PROMPTS = lines("prompts.txt")
  .map((line) => line.split("|").map((field) => field.trim()))
  .map(([kind, ids, text], index, all) => ({
    kind,
    text,
    relevant: ids.split(" ").filter(Boolean).map(note),
    heldOut: all.slice(0, index).filter(([earlier]) => earlier === kind).length % 2 === 1,
  }));

export const MORE_UNRELATED = lines("more-unrelated.txt").map((text, index) => ({
  kind: "unrelated",
  text,
  relevant: /** @type {string[]} */ ([]),
  heldOut: index % 2 === 1,
}));

/**
 * The notes, and then the first half of one joined to the second half of another, up to that many texts.
 * @param {number} count
 */
export function splicedNotes(count) {
  const words = NOTES.map((text) => text.split(" "));
  return Array.from({ length: count }, (_, index) => {
    const first = words[index % words.length];
    const second = words[(index + 37 * Math.floor(index / words.length)) % words.length];
    return [...first.slice(0, first.length >> 1), ...second.slice(second.length >> 1)].join(" ");
  });
}
