import { join } from "node:path";
import { bridge, HOOK_SECONDS, hookEdits } from "./host.js";

/** @type {import("./host.js").Host} */
export const cursor = {
  edits({ home }, program) {
    const path = join(home, ".cursor", "hooks.json");
    // Cursor starts a person's own servers outside the checkout, and fills in this variable.
    const server = { ...bridge("cursor", program), env: { MEMGATE_CHECKOUT: "${workspaceFolder}" } };
    return [
      { path, at: ["version"], value: 1 },
      ...hookEdits(path, "cursor", program, (command) => ({ command, timeout: HOOK_SECONDS })),
      { path: join(home, ".cursor", "mcp.json"), at: ["mcpServers", "memgate"], value: server },
    ];
  },
};
