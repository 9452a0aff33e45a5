#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { connect } from "./connect.js";
import { doctor } from "./doctor.js";
import { withJournalLock } from "./journal.js";
import { Failure, say } from "./terminal.js";
import { undo } from "./undo.js";

const { origin } = JSON.parse(readFileSync(new URL("gateway.json", import.meta.url), "utf8"));
const commands = new Map([
  ["connect", connect],
  ["doctor", doctor],
  ["undo", undo],
]);

const words = process.argv.slice(2);
const [name = "connect", ...extra] = words.filter((word) => word !== "--yes");
const command = commands.get(name);

if (!command || extra.length > 0) {
  say(`Usage: npx ${origin}/connect.tgz [connect | doctor | undo] [--yes]`);
  say("  connect  Signs in, and points the installed CLIs at the gateway. This is the default.");
  say("  doctor   Checks tokens, pools and settings, and proves a save and a recall.");
  say("  undo     Puts the settings back, and revokes the tokens.");
  say("  --yes    Makes the changes without asking.");
  say("With a token in MEMGATE_TOKEN, connect --yes needs no browser.");
  process.exitCode = name === "--help" ? 0 : 2;
} else {
  const laptop = { origin, home: homedir(), directory: process.cwd(), env: process.env, platform: process.platform };
  const run = () => command(laptop, words.includes("--yes"));
  try {
    process.exitCode = (await (command === doctor ? run() : withJournalLock(laptop, run))) ? 0 : 1;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
