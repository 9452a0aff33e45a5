import { join } from "node:path";
import { literalIn } from "../edits.js";
import { namesIn } from "../files.js";
import { addresses, claudeFolder } from "../plugins.js";
import { bridge, HOOK_SECONDS, hookEdits, hookGroup, systemFolder } from "./host.js";

/** @type {import("./host.js").Host} */
export const claudeCode = {
  edits(laptop, program) {
    const path = join(claudeFolder(laptop), "settings.json");
    const servers = join(laptop.env.CLAUDE_CONFIG_DIR || laptop.home, ".claude.json");
    return [
      ...hookEdits(path, "claude-code", program, hookGroup(HOOK_SECONDS)),
      // With no plugin too, so that one which is installed later cannot reach the cloud.
      ...Object.entries(addresses(laptop.origin)).map(([name, value]) => ({ path, at: ["env", name], value })),
      { path: servers, at: ["mcpServers", "memgate"], value: { type: "stdio", ...bridge("claude-code", program) } },
    ];
  },

  blockers(laptop, root) {
    const system = systemFolder(laptop, "claude-code", "ClaudeCode", laptop.env.ProgramFiles);
    const dropIns = namesIn(join(system, "managed-settings.d")).filter((name) => name.endsWith(".json"));
    const managed = ["managed-settings.json", ...dropIns.map((name) => join("managed-settings.d", name))].map((name) =>
      join(system, name),
    );
    const own = [claudeFolder(laptop), join(root, ".claude")].map((folder) => join(folder, "settings.json"));
    /** @type {(files: string[], key: string) => string[]} */
    const setting = (files, key) =>
      files
        .filter((path) => literalIn(path, key) === "true")
        .map((path) => `${path} sets ${key}, so Memgate's hooks do not run.`);
    const hasManagedHooks = managed.some((path) => literalIn(path, "hooks")?.includes("memgate-connect"));
    if (hasManagedHooks) return setting(managed, "disableAllHooks");
    return [
      ...setting([...managed, ...own, join(root, ".claude", "settings.local.json")], "disableAllHooks"),
      ...setting(managed, "allowManagedHooksOnly"),
    ];
  },
};
