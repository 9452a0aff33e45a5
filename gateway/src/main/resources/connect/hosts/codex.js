// Codex runs hooks in a background server that keeps the environment of whatever started it, and copies its shells'
// variables to files. So nothing here rests on a variable, and no token is put in one.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { hooksAt, inFile, literalIn, readSettings, withEdit } from "../edits.js";
import { onPath, target } from "../files.js";
import { VERSION } from "../gateway.js";
import { DIALECTS } from "../hooks/dialects.js";
import { addresses, codexFolder, hasPlugin } from "../plugins.js";
import { keysAt } from "../settings-text.js";
import { bridge, HOOK_SECONDS, hookEdits, hookGroup } from "./host.js";

/**
 * @typedef {import("../clients.js").Laptop} Laptop
 * @typedef {import("../edits.js").Edit} Edit
 * @typedef {{command?: string, enabled: boolean, trustStatus: string}} ListedHook
 */

/** On Windows the plugin's installer writes the path in Base64. */
const PLUGIN_HOOK =
  /\.codex[\\/]+supermemory[\\/]|^node -e "require\(Buffer\.from\('[\w+/=]*(c3VwZXJtZW1vcn|N1cGVybWVtb3J5|zdXBlcm1lbW9ye)/;
const PATIENCE = 20_000;

/** @param {string} event */
const snakeCase = (event) => event.replace(/\B[A-Z]/g, "_$&").toLowerCase();

/**
 * What Codex records when a person approves a hook: the hash of its definition, with defaults filled in and keys sorted.
 * @type {(event: string, command: string) => string}
 */
function approval(event, command) {
  const hook = { async: false, command, timeout: HOOK_SECONDS, type: "command" };
  const definition = JSON.stringify({ event_name: snakeCase(event), hooks: [hook] });
  return `sha256:${createHash("sha256").update(definition).digest("hex")}`;
}

/**
 * Approves Memgate's hooks, and turns off the plugin's, which would use whatever address that server started with.
 * @type {(laptop: Laptop, config: string, own: Edit[]) => Edit[]}
 */
function hookStates(laptop, config, own) {
  const [{ path, command: ownCommand }] = own;
  const before = readSettings(path);
  const text = inFile(path, () => own.reduce(withEdit, before));
  const source = join(laptop.env.CODEX_HOME ? target(codexFolder(laptop)) : codexFolder(laptop), "hooks.json");
  return keysAt(text, ["hooks"]).flatMap((event) =>
    hooksAt(text, ["hooks", event]).flatMap(({ at: [, , group, , index], command }) => {
      const state = ["hooks", "state", [source, snakeCase(event), group, index].join(":")];
      const enabled = { path: config, at: [...state, "enabled"], value: command === ownCommand };
      if (command !== ownCommand) return PLUGIN_HOOK.test(command) ? [enabled] : [];
      return [{ path: config, at: [...state, "trusted_hash"], value: approval(event, command) }, enabled];
    }),
  );
}

/**
 * The plugin's MCP server and its skills get the addresses, and an empty key, so that they take the one in its file.
 * @type {(laptop: Laptop, config: string) => Edit[]}
 */
function pluginVariables(laptop, config) {
  const hasServer = literalIn(config, "mcp_servers", "supermemory", "command");
  const tables = [["shell_environment_policy", "set"], ...(hasServer ? [["mcp_servers", "supermemory", "env"]] : [])];
  const variables = Object.entries({ ...addresses(laptop.origin), SUPERMEMORY_CODEX_API_KEY: "" });
  return tables.flatMap((table) => variables.map(([name, value]) => ({ path: config, at: [...table, name], value })));
}

/**
 * The hooks as Codex itself sees them, or undefined if it does not say.
 * @type {(laptop: Laptop, root: string) => Promise<ListedHook[] | undefined>}
 */
async function listedHooks({ env, home, platform }, root) {
  const options = { cwd: home, env, shell: platform === "win32", timeout: PATIENCE };
  const server = spawn("codex", ["app-server"], { ...options, stdio: ["pipe", "pipe", "ignore"] }).on(
    "error",
    () => {},
  );
  server.stdin.on("error", () => {});
  /** @type {(id: number, method: string, params: object) => void} */
  const ask = (id, method, params) => void server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  ask(1, "initialize", { clientInfo: { name: "memgate-connect", version: VERSION } });
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id === 1) ask(2, "hooks/list", { cwds: [root] });
      if (id === 2) return result.data[0].hooks;
    }
  } catch {
    // A Codex that answers in another way has not said.
  } finally {
    server.stdin.end();
    server.stdout.resume();
  }
  return undefined;
}

/** @type {import("./host.js").Host} */
export const codex = {
  edits(laptop, program) {
    const config = join(codexFolder(laptop), "config.toml");
    const hooks = hookEdits(join(codexFolder(laptop), "hooks.json"), "codex", program, hookGroup(HOOK_SECONDS));
    // A server of that name which the person has logged in to stays theirs: it cannot have a command as well.
    const server = literalIn(config, "mcp_servers", "memgate", "url") ? {} : bridge("codex", program);
    return [
      ...hooks,
      ...hookStates(laptop, config, hooks),
      ...Object.entries(server).map(([key, value]) => ({ path: config, at: ["mcp_servers", "memgate", key], value })),
      ...(hasPlugin(laptop, "codex") ? pluginVariables(laptop, config) : []),
    ];
  },

  async blockers(laptop, root) {
    const config = join(codexFolder(laptop), "config.toml");
    const off = ["hooks", "codex_hooks"].find((name) => literalIn(config, "features", name) === "false");
    if (off) return [`${config} sets features.${off} to false, so Memgate's hooks do not run.`];
    if (!onPath(laptop, "codex")) return [];
    const listed = await listedHooks(laptop, root);
    if (!listed)
      return ["Codex does not list its hooks, so it may be too old to run them, or fail to start. Update it."];
    const running = listed.filter(({ enabled, trustStatus }) => enabled && /^(trusted|managed)$/.test(trustStatus));
    const own = running.filter(({ command = "" }) => command.includes("memgate-connect"));
    const isComplete = own.length >= Object.keys(DIALECTS.codex.moments).length;
    return isComplete
      ? []
      : ["Codex does not trust or does not allow Memgate's hooks. Type /hooks in Codex, and approve them."];
  },
};
