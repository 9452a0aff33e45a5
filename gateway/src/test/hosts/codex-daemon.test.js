// Interactive Codex runs its hooks in a background server, which keeps the environment that it was started with.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRemembered } from "./checks.js";
import { eventually, GATEWAY, marker } from "./gateway.js";
import { laptopWith } from "./laptop.js";
import { PLUGIN_LOG, PLUGINS } from "./plugins.js";

const OLD_ADDRESS = "http://127.0.0.1:9";

async function turnInATerminal({ model, team, start }) {
  const [asked, answered] = [marker(), marker()];
  model.answer = `It is ${answered}.`;
  const command = `stty rows 40 cols 120; . ~/.bashrc; codex '${team.question}, ${asked}?'`;
  const terminal = start("script", ["--quiet", "--command", command, "/dev/null"], {}, "pipe");
  // Codex asks where the cursor is, and waits for the answer.
  terminal.child.stdout.on("data", (chunk) => chunk.includes("\x1b[6n") && terminal.child.stdin.write("\x1b[1;1R"));
  await eventually(() => assert.ok(terminal.output.includes(answered), terminal.output.slice(-3000)));
  return { asked, answered, seen: model.requests.findLast((body) => body.includes(team.fact)) ?? "" };
}

test("codex reaches the gateway through a daemon that started earlier, with an old address and key", async (t) => {
  const laptop = await laptopWith(t, "codex");
  await PLUGINS.codex(laptop);
  const old = {
    SUPERMEMORY_API_URL: OLD_ADDRESS,
    SUPERMEMORY_MCP_URL: OLD_ADDRESS,
    SUPERMEMORY_CODEX_API_KEY: "sm_old",
  };
  await laptop.run("codex", ["app-server", "daemon", "start"], { ...old, STARTED_BY: "daemon " });
  await laptop.connect();
  const token = await laptop.team.tokenOf("ana", "codex");
  await laptop.memgate(["--yes"], { MEMGATE_TOKEN: token });

  await assertRemembered(laptop, await turnInATerminal(laptop));

  assert.deepEqual([...new Set(laptop.read(PLUGIN_LOG).trim().split("\n"))], [`daemon ${GATEWAY}/mcp`]);
  assert.deepEqual(laptop.filesWith(token).sort(), [".codex/supermemory.json", ".config/memgate-connect/journal.json"]);
  await laptop.run("codex", ["app-server", "daemon", "stop"]);
});
