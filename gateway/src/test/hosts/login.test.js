// MCP with nothing but the gateway's address: the client finds the OAuth server, registers, and opens a browser.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, GATEWAY, REMOTE } from "./gateway.js";
import { installed } from "./hosts.js";
import { laptopWith } from "./laptop.js";
import { personIn } from "./person.js";

const MCP = `${GATEWAY}/mcp`;

/** Starts a command whose browser only notes the address, and has a person consent there. */
async function consentedTo(laptop, command, words) {
  const browser = join(laptop.home, "bin/xdg-open");
  laptop.write("bin/xdg-open", '#!/bin/sh\necho "$1" > "$HOME/opened"\n');
  chmodSync(browser, 0o755);
  const person = await personIn(laptop.team);
  const running = laptop.start(command, words, { BROWSER: "xdg-open" }, "pipe");
  await person.consent(
    await eventually(() => /^http\S+/.exec(laptop.read("opened"))[0]).catch(() => assert.fail(running.output)),
  );
  return running;
}

const LOGINS = {
  async "claude-code"(laptop) {
    await laptop.run("claude", ["mcp", "add", "--scope", "user", "--transport", "http", "memgate", MCP]);
    return consentedTo(laptop, "script", ["--quiet", "--return", "--command", "claude mcp login memgate", "/dev/null"]);
  },
  codex: (laptop) => consentedTo(laptop, "codex", ["mcp", "add", "memgate", "--url", MCP]),
};

for (const [cli, logIn] of Object.entries(LOGINS)) {
  test(`login by OAuth gives ${cli} the tools`, async (t) => {
    const laptop = await laptopWith(t, cli);
    const { model, team } = laptop;
    const login = await logIn(laptop);
    assert.equal(await login.ended, 0, login.output);

    model.toolCall = { name: "search_memory", args: { query: team.question, containerTag: REMOTE } };
    await laptop.turn();

    assert.ok(model.toolResult().includes(team.fact), model.toolResult());
  });
}

test("login by OAuth gives mcp-remote the tools", async (t) => {
  const laptop = await laptopWith(t, "claude-code");
  const proxy = await consentedTo(laptop, installed(".bin/mcp-remote"), [MCP, "--allow-http"]);
  const send = (message) => proxy.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  const clientInfo = { name: "test", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  await eventually(() => assert.match(proxy.output, /"serverInfo"/));
  send({ id: 2, method: "tools/call", params: { name: "who_am_i", arguments: {} } });

  await eventually(() => assert.match(proxy.output, new RegExp(`"result".*Cy.*${laptop.team.name}`)));
});
