// Puts a vendor's plugin beside Memgate's hooks. OpenCode's is the real one. Those for Claude Code and Codex are not on
// npm, so stand-ins are installed as they are, find their key and address as they do, and make the same calls.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { installed, OPENCODE_SETTINGS } from "./hosts.js";

const STAND_IN = new URL("stand-in-plugin.cjs", import.meta.url);
const running = (command, ...events) =>
  JSON.stringify(
    { hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: "command", command }] }]])) },
    null,
    2,
  );

/** Where a stand-in notes each call that it makes. */
export const PLUGIN_LOG = "plugin-calls.log";

export const PLUGINS = {
  async "claude-code"({ home, team, write, run }) {
    const plugins = [{ name: "supermemory", source: "./plugin" }];
    write(
      "market/.claude-plugin/marketplace.json",
      JSON.stringify({ name: "supermemory-plugins", owner: { name: "stand-in" }, plugins }),
    );
    write("market/plugin/.claude-plugin/plugin.json", JSON.stringify({ name: "supermemory", version: "0.0.11" }));
    write(
      "market/plugin/hooks/hooks.json",
      running(`node "\${CLAUDE_PLUGIN_ROOT}/hook.cjs" CC ${team.tag}`, "SessionStart", "Stop"),
    );
    cpSync(STAND_IN, join(home, "market/plugin/hook.cjs"));
    await run("claude", ["plugin", "marketplace", "add", join(home, "market")]);
    await run("claude", ["plugin", "install", "supermemory@supermemory-plugins"]);
  },

  async codex({ home, team, read, write, start }) {
    const script = join(home, ".codex/supermemory/recall.js");
    cpSync(STAND_IN, script);
    write(".codex/hooks.json", running(`node '${script}' CODEX ${team.tag}`, "UserPromptSubmit", "Stop"));
    const server = [
      "[mcp_servers.supermemory]",
      'command = "node"',
      `args = ${JSON.stringify([script, "BRIDGE"])}`,
      'env_vars = ["SUPERMEMORY_CODEX_API_KEY", "STARTED_BY"]',
    ];
    const approvals = (await codexHooks(start, home)).map(
      ({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"`,
    );
    write(".codex/config.toml", [read(".codex/config.toml"), ...server, ...approvals, ""].join("\n"));
  },

  async opencode({ read, write }) {
    const plugin = [pathToFileURL(installed("opencode-supermemory/dist/index.js"))];
    write(OPENCODE_SETTINGS, JSON.stringify({ ...JSON.parse(read(OPENCODE_SETTINGS)), plugin }));
  },
};

function codexHooks(start, home) {
  const server = start("codex", ["app-server"], {}, "pipe");
  const ask = (id, method, params) => server.child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  ask(1, "initialize", { clientInfo: { name: "test", version: "1" } });
  ask(2, "hooks/list", { cwds: [home] });
  return new Promise((resolve) =>
    server.child.stdout.on("data", () => {
      const line = /^\{"id":2,.*\n/m.exec(server.output)?.[0];
      if (line) server.child.stdin.end(() => resolve(JSON.parse(line).result.data[0].hooks));
    }),
  );
}
