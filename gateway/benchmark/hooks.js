// What a hook adds to the gateway's own time: node gateway/benchmark/hooks.js. The server here answers at once, so all
// of a run is added time: the shell, Node's start, git, the spool, and a new connection with its TLS handshake.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { readJournal, writeJournal } from "../src/main/resources/connect/journal.js";
import { installProgram, programOf } from "../src/main/resources/connect/program.js";
import { figure, median, percentile } from "./statistics.js";

const ROUNDS = 50;
const BLOCK = `<memgate-context>\n${"- A fact.\n".repeat(390)}</memgate-context>\n`;

const home = mkdtempSync(join(tmpdir(), "memgate-hooks-"));
const certificate = "-x509 -nodes -subj /CN=gateway -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert";
const setUp = `openssl req ${certificate} && git init && git remote add origin git@git.example:a/b.git`;
execFileSync("sh", ["-c", setUp], { cwd: home, stdio: "ignore" });

let calls = 0;
const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(home, name)));
const server = createServer({ key, cert }, async (request, response) => {
  if ((await text(request)).includes("git.example")) calls++;
  response.writeHead(200, { "content-type": "text/plain" }).end(BLOCK);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const laptop = { origin: `https://127.0.0.1:${port}`, home, directory: home, env: {}, platform: process.platform };
const journal = { ...readJournal(laptop), tokens: { "claude-code": "token" }, authorities: join(home, "cert") };
writeJournal(laptop, journal);
installProgram(laptop);
const { node, hookCommand } = programOf(laptop, journal);

/** @type {(command: string, event?: object) => Promise<number>} */
async function millis(command, event) {
  const start = performance.now();
  const child = spawn(command, { shell: true, cwd: home, env: { HOME: home, PATH: process.env.PATH } });
  child.stdin.end(event && JSON.stringify({ session_id: "s", cwd: home, ...event }));
  child.stdout.resume();
  await once(child, "close");
  return performance.now() - start;
}

/** @param {object} event */
const hook = (event) => () => millis(hookCommand("claude-code"), event);
const RUNS = {
  "Node alone": () => millis(`'${node}' -e 0`),
  "Session start": hook({ hook_event_name: "SessionStart" }),
  Prompt: hook({ hook_event_name: "UserPromptSubmit", prompt: "word ".repeat(100) }),
  Answer: hook({ hook_event_name: "Stop", last_assistant_message: "word ".repeat(800) }),
};

const results = Object.entries(RUNS).map(([name, run]) => ({ name, run, times: /** @type {number[]} */ ([]) }));
for (let round = 0; round < ROUNDS; round++) {
  for (const { run, times } of results) times.push(await run());
}
server.close();
rmSync(home, { recursive: true });

if (calls !== 3 * ROUNDS) throw new Error(`The hooks made ${calls} calls, and should have made ${3 * ROUNDS}.`);
for (const { name, times } of results) {
  console.log(`${name}: median ${figure(median(times))} ms, p95 ${figure(percentile(times, 95))} ms`);
}
