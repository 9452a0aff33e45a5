// Finds the vendor's plugins. Hooks ask this too, so it only looks at a few files.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn, read } from "./files.js";

/** @typedef {Pick<import("./clients.js").Laptop, "home" | "env" | "directory">} Place */

/**
 * Plugins read these independently, and call the cloud for any that is missing.
 * @type {(origin: string) => Record<string, string>}
 */
export const addresses = (origin) => ({
  SUPERMEMORY_BASE_URL: origin,
  SUPERMEMORY_API_URL: origin,
  SUPERMEMORY_MCP_URL: `${origin}/mcp`,
  SUPERMEMORY_AUTH_URL: `${origin}/auth/connect`,
});

/** @param {Place} place */
export const claudeFolder = ({ home, env }) => env.CLAUDE_CONFIG_DIR || join(home, ".claude");

/** @param {Place} place */
export const codexFolder = ({ home, env }) => env.CODEX_HOME || join(home, ".codex");

/** @param {Place} place */
export const opencodeFolder = ({ home, env }) => join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");

/**
 * A file that cannot be read is named by whoever needs its settings.
 * @param {string} path
 */
function textOf(path) {
  try {
    return read(path) ?? "";
  } catch {
    return "";
  }
}

/**
 * OpenCode keeps each plugin in a folder named after how it was asked for. Earlier it kept them all in one.
 * @param {Place} place
 */
export function opencodePackages({ home, env }) {
  const cache = join(env.XDG_CACHE_HOME || join(home, ".cache"), "opencode");
  /** @param {string} folder */
  const packageIn = (folder) => join(folder, "node_modules", "opencode-supermemory", "package.json");
  const current = namesIn(join(cache, "packages")).map((spec) => packageIn(join(cache, "packages", spec)));
  return (current.some(existsSync) ? current : [packageIn(cache)]).filter(existsSync);
}

/**
 * Of the settings that name the plugin, those nearest to the checkout decide.
 * @param {Place} place
 */
export function isClaudePluginEnabled(place) {
  const project = join(place.env.CLAUDE_PROJECT_DIR || place.directory, ".claude");
  const files = [
    join(project, "settings.local.json"),
    join(project, "settings.json"),
    join(claudeFolder(place), "settings.json"),
  ];
  const choices = files.map((path) => /"(?:claude-)?supermemory@[^"]*"\s*:\s*(true|false)/.exec(textOf(path))?.[1]);
  return choices.find(Boolean) === "true";
}

/** @type {(folder: string, depth: number) => boolean} */
const holdsPlugin = (folder, depth) =>
  namesIn(folder).some(
    (name) =>
      /supermemory(?!\.json)/i.test(name) ||
      (depth > 1 &&
        !/^(\.git|sessions)$/.test(name) &&
        holdsPlugin(join(folder, name), name === "node_modules" ? 1 : depth - 1)),
  );

/** @type {Record<string, (place: Place) => boolean>} */
const SIGNS = {
  "claude-code": (place) =>
    isClaudePluginEnabled(place) ||
    /supermemory@/.test(textOf(join(claudeFolder(place), "plugins", "installed_plugins.json"))),
  codex: ({ home }) => existsSync(join(home, ".codex", "supermemory", "recall.js")),
  opencode: (place) =>
    opencodePackages(place).length > 0 ||
    ["json", "jsonc"].some(
      (ending) =>
        existsSync(join(place.home, ".config", "opencode", `supermemory.${ending}`)) ||
        [opencodeFolder(place), place.directory].some((folder) =>
          textOf(join(folder, `opencode.${ending}`)).includes("opencode-supermemory"),
        ),
    ),
  cursor: ({ home }) => holdsPlugin(join(home, ".cursor", "plugins"), 3),
  omp: ({ home, env }) =>
    ["plugins", "agent"].some((name) => holdsPlugin(join(env.OMP_HOME || join(home, ".omp"), name), 3)),
  dsh: ({ home }) => holdsPlugin(join(home, ".dsh"), 4),
};

/**
 * Undefined for a client whose plugin is not looked for here.
 * @type {(place: Place, cli: string) => boolean | undefined}
 */
export const hasPlugin = (place, cli) => SIGNS[cli]?.(place);
