import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCaptured, assertRemembered } from "./checks.js";
import { GATEWAY, whileDown } from "./gateway.js";
import { HOSTS } from "./hosts.js";
import { laptopWith } from "./laptop.js";
import { PLUGIN_LOG, PLUGINS } from "./plugins.js";

const JOURNAL = ".config/memgate-connect/journal.json";

for (const cli of Object.keys(HOSTS)) {
  test(`${cli} with no plugin recalls, captures, outlasts an outage, has the tools, and is put back`, async (t) => {
    const laptop = await laptopWith(t, cli);
    const { team, model } = laptop;
    const connected = await laptop.connect();
    assert.ok(connected.includes(`go to team ${team.name}.`), connected);
    assert.doesNotMatch(connected, /Warning/);

    await assertRemembered(laptop, await laptop.turn());

    const offline = await whileDown(laptop.turn);
    assert.ok(!(await team.textsOf(laptop.token)).includes(offline.asked));
    model.toolCall = { name: "search_memory", args: { query: team.question } };
    await laptop.turn();
    await assertCaptured(laptop, offline);
    assert.ok(model.toolResult().includes(team.fact), model.toolResult());
    assert.deepEqual(laptop.filesWith(laptop.token), [JOURNAL]);

    await laptop.memgate(["undo", "--yes"]);
    Object.entries(laptop.files).forEach(([name, text]) => assert.equal(laptop.read(name), text));
    assert.deepEqual(laptop.filesWith(laptop.token), []);
  });
}

const PLUGIN_CALLS = { "claude-code": ["/v4/profile", "/v3/documents"], codex: ["/mcp"] };

for (const [cli, installPlugin] of Object.entries(PLUGINS)) {
  test(`${cli} with a plugin recalls once and captures once`, async (t) => {
    const laptop = await laptopWith(t, cli);
    await installPlugin(laptop);
    assert.doesNotMatch(await laptop.connect(), /Warning/);

    const turn = await laptop.turn();

    await assertRemembered(laptop, turn);
    assert.equal(turn.seen.includes("<memgate-context>"), cli === "codex", "whether it was the hooks that recalled");
    if (cli in PLUGIN_CALLS) {
      const calls = new Set(laptop.read(PLUGIN_LOG).trim().split("\n"));
      assert.deepEqual(
        [...calls],
        PLUGIN_CALLS[cli].map((path) => GATEWAY + path),
      );
    }
  });
}
