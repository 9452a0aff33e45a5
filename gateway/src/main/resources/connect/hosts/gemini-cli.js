import { join, relative } from "node:path";
import { literalIn, readSettings } from "../edits.js";
import { keysAt, stringAt } from "../settings-text.js";
import { bridge, HOOK_SECONDS, hookEdits, hookGroup, systemFolder } from "./host.js";

/** @typedef {import("../clients.js").Laptop} Laptop */

/** @param {Laptop} laptop */
const folderOf = ({ home, env }) => join(env.GEMINI_CLI_HOME || home, ".gemini");

/**
 * Of the folders around the checkout that the person has decided on, the nearest counts.
 * @type {(laptop: Laptop, root: string) => boolean}
 */
function isTrusted(laptop, root) {
  const path = laptop.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(folderOf(laptop), "trustedFolders.json");
  const text = literalIn(path) ?? readSettings(path);
  const rules = keysAt(text, []).map((folder) => ({ folder, level: stringAt(text, [folder]) }));
  const nearest = rules
    .filter(
      ({ folder, level }) => !relative(level === "TRUST_PARENT" ? join(folder, "..") : folder, root).startsWith(".."),
    )
    .sort((one, other) => other.folder.length - one.folder.length)[0];
  return (
    laptop.env.GEMINI_CLI_TRUST_WORKSPACE === "true" || (nearest !== undefined && nearest.level !== "DO_NOT_TRUST")
  );
}

/** @type {import("./host.js").Host} */
export const geminiCli = {
  edits(laptop, program) {
    const path = join(folderOf(laptop), "settings.json");
    return [
      ...hookEdits(path, "gemini-cli", program, hookGroup(HOOK_SECONDS * 1000)),
      { path, at: ["mcpServers", "memgate"], value: bridge("gemini-cli", program) },
    ];
  },

  blockers(laptop, root) {
    const system = systemFolder(laptop, "gemini-cli", laptop.platform === "win32" ? "gemini-cli" : "GeminiCli");
    const own = join(folderOf(laptop), "settings.json");
    const managed = laptop.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, "settings.json");
    const files = [managed, join(root, ".gemini", "settings.json"), own];
    const decisive = files.find((path) => literalIn(path, "hooksConfig", "enabled"));
    const found = files
      .filter(
        (path) =>
          (path === decisive && literalIn(path, "hooksConfig", "enabled") === "false") ||
          literalIn(path, "hooksConfig", "disabled")?.includes("memgate-connect"),
      )
      .map((path) => `hooksConfig in ${path} turns off Memgate's hooks.`);
    const asksForTrust =
      [managed, own].map((path) => literalIn(path, "security", "folderTrust", "enabled")).find(Boolean) !== "false";
    if (asksForTrust && !isTrusted(laptop, root)) {
      found.push(`Gemini CLI runs no hooks in ${root} until you trust that folder. Start it there, and say so.`);
    }
    return [...new Set(found)];
  },
};
