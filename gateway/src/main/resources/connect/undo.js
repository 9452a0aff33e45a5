import { restored } from "./changes.js";
import { remove, write } from "./files.js";
import { tolerantly } from "./findings.js";
import { caller, isRefusal, revoke, signIn } from "./gateway.js";
import { Spool } from "./hooks/spool.js";
import { journalPath, readJournal, writeJournal } from "./journal.js";
import { unlink } from "./links.js";
import { removeProgram } from "./program.js";
import { agreed, Failure, say } from "./terminal.js";

/** @typedef {import("./journal.js").Journal} Journal */

/**
 * Whatever cannot be undone now stays in the journal for the next try.
 * @type {(laptop: import("./clients.js").Laptop, unasked: boolean) => Promise<boolean>}
 */
export async function undo(laptop, unasked) {
  const journal = readJournal(laptop);
  const [paths, clis] = [Object.keys(journal.files), Object.keys(journal.tokens)];
  if (paths.length + clis.length + journal.links.length === 0) {
    say("There is nothing to undo.");
    return true;
  }
  paths.forEach((path) => say(`Take connect's changes out of ${path}`));
  journal.links.forEach((tag) => say(`Unlink ${tag}`));
  clis.forEach((cli) =>
    say(`${journal.given.includes(cli) ? "Forget, and not revoke," : "Revoke"} the token of ${cli}`),
  );
  const spool = new Spool(laptop.home);
  const { waiting, refused } = spool.census();
  if (waiting + refused > 0) say(`Send the captures in ${spool.folder}, and delete any that the gateway refuses`);
  const needsToken = clis.length === 0 && journal.links.length > 0;
  if (needsToken) say("Sign in for that, as the same person and in the same team as before");
  if (!unasked && !(await agreed("Go ahead?"))) return false;

  const faults = paths.flatMap((path) => tolerantly(() => restore(journal, path)));
  try {
    if (needsToken) {
      journal.tokens = await signIn(journal, ["memgate-connect"]);
      writeJournal(laptop, journal);
    }
    await signOut(journal, spool);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    faults.push(error.message);
  }
  if (Object.keys(journal.tokens).length > 0) {
    faults.push(`The tokens are not revoked yet. You can also do that at ${journal.origin}/auth/account.`);
  } else if (journal.links.length > 0) {
    faults.push(
      `Still linked, since no token here works: ${journal.links.join(", ")}.`,
      "If you connect in another way, your team can read the notes saved under those tags.",
      `The next undo signs you in to unlink them. If you have left the team, delete ${journalPath(laptop)} instead.`,
    );
  }
  if (faults.length > 0) {
    writeJournal(laptop, journal);
    [...faults, "The rest is undone. Run undo again to finish."].forEach((line) => say(line));
    return false;
  }
  spool.delete();
  removeProgram(laptop);
  remove(journalPath(laptop));
  say("Undone. Open a new terminal, and restart any agent that is running.");
  return true;
}

/** @type {(journal: Journal, path: string) => string[]} */
function restore(journal, path) {
  const original = journal.files[path];
  const text = restored(path, original);
  if (text === undefined) remove(path);
  else write(path, text, original.kind === "settings" ? original.mode : undefined);
  delete journal.files[path];
  return [];
}

/** @type {(journal: Journal, spool: Spool) => Promise<void>} */
async function signOut(journal, spool) {
  spool.sweep(0);
  const stuck = await spool.send(journal);
  for (const [cli, token] of Object.entries(journal.tokens)) {
    const call = caller(journal, token);
    try {
      for (const tag of [...journal.links]) await unlink(journal, call, tag);
      // A token that still works is kept for as long as captures need it.
      if (stuck.has(cli) && (await call("GET", "/self/token")))
        throw new Failure(`Captures are not sent yet. ${stuck.get(cli)}`);
    } catch (error) {
      if (!isRefusal(error, 401)) throw error;
    }
    if (!journal.given.includes(cli)) await revoke(journal, token);
    delete journal.tokens[cli];
  }
}
