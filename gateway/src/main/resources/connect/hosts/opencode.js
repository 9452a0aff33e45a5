import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { opencodeFolder } from "../plugins.js";

/** @type {import("./host.js").Host} */
export const opencode = {
  scripts: (laptop, program) => [
    {
      path: join(opencodeFolder(laptop), "plugins", "memgate.js"),
      text: [
        "// Memgate's connect command replaces this file each time.",
        `export { Memgate } from ${JSON.stringify(pathToFileURL(program.script("opencode-plugin")))};`,
        "",
      ].join("\n"),
      summary: ["load Memgate's hooks and MCP tools"],
      original: { kind: "script", values: [] },
    },
  ],

  blockers: ({ env }) =>
    /^(1|true)$/i.test(env.OPENCODE_PURE ?? "")
      ? ["OPENCODE_PURE is set in this shell, so OpenCode loads no plugin."]
      : [],
};
