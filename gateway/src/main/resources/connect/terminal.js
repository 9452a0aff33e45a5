/** Something that the person can act on. It is shown without a stack trace. */
export class Failure extends Error {}

/**
 * Text from the server or a file can neither steer the terminal nor show a key.
 * @param {string} line
 */
export function printable(line) {
  return line.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, "?").replace(/\bsm_(?!project_)[\w-]{17,}/g, "sm_...");
}

export function say(line = "") {
  console.log(printable(line));
}

/**
 * The end of input counts as no.
 * @param {string} question
 */
export async function agreed(question) {
  process.stdout.write(`${question} [y/N] `);
  const { createInterface } = await import("node:readline");
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (/^y(es)?$/i.test(value.trim())) return true;
  say("Nothing was changed. Add --yes to go ahead without being asked.");
  return false;
}
