// The clients, and where their vendor's plugin looks for its token and addresses. A token goes only where every address
// that it will be sent to can go with it: a plugin that takes one from the environment alone gets its token there too.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { onPath, target } from "./files.js";
import { claudeCode } from "./hosts/claude-code.js";
import { codex } from "./hosts/codex.js";
import { cursor } from "./hosts/cursor.js";
import { geminiCli } from "./hosts/gemini-cli.js";
import { opencode } from "./hosts/opencode.js";
import { addresses, claudeFolder, codexFolder, hasPlugin, opencodePackages } from "./plugins.js";
import { hasLauncher } from "./shells.js";

/**
 * @typedef {{origin: string, home: string, directory: string, env: NodeJS.ProcessEnv, platform: string}} Laptop
 *
 * @typedef {object} SettingsFile
 * @property {string} path
 * @property {string[]} section the object that holds the token and the addresses
 * @property {string} key the token's name there
 * @property {Record<string, string>} addresses
 * @property {string[]} [overriddenBy] variables that win over the file's addresses
 *
 * @typedef {object} Client
 * @property {string} name the token's CLI
 * @property {string[]} commands
 * @property {string} folder
 * @property {import("./hosts/host.js").Host} [host] for a client that runs Memgate's own hooks
 * @property {string} [keyVariable] for a client that gets a launcher, the variable that carries its token
 * @property {SettingsFile} [file]
 * @property {string} [manifest] of a plugin that must be installed first, and must declare baseUrl
 * @property {string[]} [packageFiles] of a plugin that is known to read baseUrl only from the version in `since`
 * @property {string} [since]
 * @property {string[]} [keyFiles] where the plugin finds a key when it is started without its launcher
 * @property {string[]} [mcpFiles] the host's lists of MCP servers, which decide what variables a server gets
 * @property {string[]} [projectFiles] settings in a checkout that may name another address
 */

/** @type {(laptop: Laptop) => Client[]} */
export function knownClients(laptop) {
  const { origin, home } = laptop;
  /** @type {(...paths: string[]) => string} */
  const firstOf = (...paths) => paths.find((path) => existsSync(path)) ?? paths[paths.length - 1];
  /** @type {(path: string, ...section: string[]) => SettingsFile} */
  const withBaseUrl = (path, ...section) => ({ path, section, key: "apiKey", addresses: { baseUrl: origin } });

  /** @type {(name: string, wiring: Partial<Client>) => Partial<Client>} */
  const forPlugin = (name, wiring) => (hasPlugin(laptop, name) ? wiring : {});

  const [claudeHome, codexHome] = [claudeFolder(laptop), codexFolder(laptop)];
  // The plugin looks here on every system, whatever XDG_CONFIG_HOME says.
  const opencodeHome = join(home, ".config", "opencode");
  const moltbot = firstOf(join(home, ".moltbot"), join(home, ".clawdbot"));
  const openclaw = join(home, ".openclaw");
  // Other programs are called "agent" too, and must not be handed Cursor's token.
  const agent = onPath(laptop, "agent");
  const cursorPlugin = {
    keyVariable: "SUPERMEMORY_API_KEY",
    keyFiles: [
      join(home, ".config", "cursor", "supermemory.json"),
      join(home, ".supermemory-cursor", "credentials.json"),
    ],
  };
  return [
    {
      name: "omp",
      commands: ["omp"],
      folder: join(home, ".omp"),
      keyVariable: "SUPERMEMORY_API_KEY",
      keyFiles: [join(home, ".omp", "supermemory.json"), join(home, ".omp", "supermemory", "credentials.json")],
    },
    {
      name: "claude-code",
      commands: ["claude"],
      folder: claudeHome,
      host: claudeCode,
      ...forPlugin("claude-code", {
        file: {
          path: join(claudeHome, "settings.json"),
          section: ["env"],
          key: "SUPERMEMORY_CC_API_KEY",
          addresses: addresses(origin),
          overriddenBy: Object.keys(addresses(origin)),
        },
      }),
      mcpFiles: [join(home, ".claude.json")],
      projectFiles: [join(".claude", "settings.json"), join(".claude", "settings.local.json"), ".mcp.json"],
    },
    {
      name: "dsh",
      commands: ["dsh"],
      folder: join(home, ".dsh"),
      keyVariable: "SUPERMEMORY_CC_API_KEY",
      keyFiles: [join(home, ".supermemory-claude", "credentials.json")],
    },
    {
      name: "codex",
      commands: ["codex"],
      folder: codexHome,
      host: codex,
      ...forPlugin("codex", {
        file: withBaseUrl(join(home, ".codex", "supermemory.json")),
        keyFiles: [join(home, ".codex", "supermemory", "credentials.json")],
      }),
      mcpFiles: [join(codexHome, "config.toml")],
    },
    {
      name: "opencode",
      commands: ["opencode"],
      folder: opencodeHome,
      host: opencode,
      ...forPlugin("opencode", {
        keyVariable: "SUPERMEMORY_API_KEY",
        file: {
          ...withBaseUrl(firstOf(join(opencodeHome, "supermemory.jsonc"), join(opencodeHome, "supermemory.json"))),
          overriddenBy: ["SUPERMEMORY_API_URL", "SUPERMEMORY_BASE_URL"],
        },
        packageFiles: opencodePackages(laptop),
        since: "2.0.10",
      }),
    },
    {
      name: "gemini-cli",
      commands: ["gemini"],
      folder: join(home, ".gemini"),
      host: geminiCli,
      mcpFiles: [join(home, ".gemini", "settings.json")],
    },
    {
      name: "cursor",
      commands: ["cursor", "cursor-agent", ...(agent && /cursor-agent/i.test(target(agent)) ? ["agent"] : [])],
      folder: join(home, ".cursor"),
      host: cursor,
      // A launcher that is there stays, in case the plugin is somewhere that we do not look.
      ...(hasLauncher(laptop, "cursor") ? cursorPlugin : forPlugin("cursor", cursorPlugin)),
      mcpFiles: [join(home, ".cursor", "mcp.json")],
      projectFiles: [join(".cursor", ".supermemory", "config.json"), join(".cursor", "mcp.json")],
    },
    {
      name: "moltbot",
      commands: ["moltbot", "clawdbot"],
      folder: moltbot,
      file: withBaseUrl(
        firstOf(join(moltbot, "moltbot.json"), join(moltbot, "clawdbot.json")),
        ...["plugins", "entries", "supermemory", "config"],
      ),
      manifest: join(moltbot, "extensions", "supermemory", "clawdbot.plugin.json"),
    },
    {
      name: "openclaw",
      commands: ["openclaw"],
      folder: openclaw,
      file: withBaseUrl(join(openclaw, "openclaw.json"), "plugins", "entries", "openclaw-supermemory", "config"),
      manifest: join(openclaw, "extensions", "openclaw-supermemory", "openclaw.plugin.json"),
    },
  ];
}

/** @type {(laptop: Laptop) => Client[]} */
export const installedClients = (laptop) =>
  knownClients(laptop).filter(
    ({ folder, commands }) => existsSync(folder) || commands.some((name) => onPath(laptop, name)),
  );
