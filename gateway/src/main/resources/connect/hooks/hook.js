// What a host runs at the start of a session, at each prompt and after each answer: node hook.js CLI [managed].
// Whatever happens it ends with 0, in time, since a hook that fails or hangs would stop somebody's work.
import { homedir } from "node:os";
import { VERSION } from "../gateway.js";
import { readJournal } from "../journal.js";
import { DIALECTS } from "./dialects.js";
import { handle } from "./session.js";

/** From the start of the process, which leaves time to end within 3 s. */
const DEADLINE = 2700;

/** More than the gateway takes in one call. */
const MAX_EVENT_LENGTH = 32 * 1024 * 1024;

const [cli, installer = "user"] = process.argv.slice(2);

/** @type {(outcome: import("./dialects.js").Outcome) => object} */
let reply = () => ({});

/** @param {object} output */
function finish(output) {
  clearTimeout(watchdog);
  process.stdout.write(JSON.stringify(output), () => process.exit(0));
}

/** @param {unknown} value */
const textOf = (value) => (typeof value === "string" ? value : "");

async function run() {
  let input = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    if ((input += chunk).length > MAX_EVENT_LENGTH) return {};
  }
  const event = JSON.parse(input.trim());
  const journal = readJournal({ home: homedir() });
  if (event.hook_event_name === "MemgateDoctor") return { version: VERSION, hasToken: cli in journal.tokens };

  const dialect = DIALECTS[cli];
  const moment = dialect.moments[event.hook_event_name];
  // Cursor runs Claude Code's hooks as well as its own.
  if (!moment || (cli !== "cursor" && event.cursor_version)) return {};
  reply = (outcome) => dialect.reply(event.hook_event_name, outcome);
  const { session, directory, prompt, answer } = dialect.read(event);
  const place = { home: homedir(), env: process.env, directory: textOf(directory) || process.cwd() };
  const said = textOf(moment === "answer" ? answer : prompt);
  const isRecalled = event.recalled_by_plugin === true;
  return reply(await handle(place, journal, { cli, installer, moment, session: textOf(session), said, isRecalled }));
}

const watchdog = setTimeout(() => finish(reply({})), DEADLINE - process.uptime() * 1000);
process.on("uncaughtException", () => process.exit(0));
run().then(finish, () => finish(reply({})));
