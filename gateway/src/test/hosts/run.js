// Runs the suite where the hosts cannot reach their vendors: node run.js GATEWAY ADMIN_TOKEN [ci | all | PATTERN].
// They get a network with nothing but loopback. The gateway is relayed into it through a socket file.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";

const CANNOT_CONFINE = 77;
const [origin, adminToken, choice = "all"] = process.argv.slice(2);
const cwd = fileURLToPath(new URL(".", import.meta.url));

// Its own process ids too, so that whatever a host leaves running ends with the suite.
const NAMESPACES = ["--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"];
const confined = (...command) => [
  ...NAMESPACES,
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "sh",
  ...command,
];

const trial = spawnSync("unshare", confined("true"), { encoding: "utf8" });
if (trial.status !== 0) {
  const why = trial.error?.message ?? trial.stderr.trim();
  console.log(
    `Skipped: real hosts run only in a loopback-only network namespace, which takes Linux, unshare and ip (${why}).`,
  );
  process.exit(CANNOT_CONFINE);
}

if (
  !existsSync(
    join(cwd, "node_modules", choice === "ci" ? "@anthropic-ai" : "@openai", choice === "ci" ? "claude-code" : "codex"),
  )
) {
  const words = ["ci", "--prefer-offline", "--loglevel=error", choice === "ci" ? "--omit=dev" : "--include=dev"];
  if (spawnSync("npm", words, { cwd, stdio: "inherit" }).status !== 0) process.exit(1);
}

const scratch = mkdtempSync(join(tmpdir(), "memgate-hosts-"));
const socket = join(scratch, "gateway");
const relay = createServer((inside) => pipeline(inside, connect(new URL(origin).port, "127.0.0.1"), inside, () => {}));
await once(relay.listen(socket), "listening");

const files = choice === "ci" ? ["turns.test.js"] : readdirSync(cwd).filter((name) => name.endsWith(".test.js"));
const pattern = { ci: "^claude-code", all: "." }[choice] ?? choice;
const env = {
  PATH: process.env.PATH,
  TMPDIR: scratch,
  GATEWAY: origin,
  GATEWAY_SOCKET: socket,
  ADMIN_TOKEN: adminToken,
};
const words = ["--test", "--test-concurrency=1", "--test-reporter=spec", `--test-name-pattern=${pattern}`, ...files];
const [exitCode] = await once(
  spawn("unshare", confined(process.execPath, ...words), { cwd, env, stdio: "inherit" }),
  "exit",
);
rmSync(scratch, { recursive: true, force: true });
process.exit(exitCode ?? 1);
