// What the hosts that run Memgate's own hooks have in common.
import { join } from "node:path";
import { DIALECTS } from "../hooks/dialects.js";

/**
 * @typedef {import("../clients.js").Laptop} Laptop
 * @typedef {import("../program.js").Program} Program
 * @typedef {import("../edits.js").Edit} Edit
 *
 * @typedef {object} Host
 * @property {(laptop: Laptop, program: Program) => Edit[]} [edits] what its settings need for the hooks and the MCP tools
 * @property {(laptop: Laptop, program: Program) => import("../changes.js").Change[]} [scripts] whole files that it needs
 * @property {(laptop: Laptop, root: string) => string[] | Promise<string[]>} [blockers] why it would not run them even so
 */

/** A hook gives up sooner by itself. This is for a machine that is too busy to start it. */
export const HOOK_SECONDS = 10;

/** @type {(path: string, cli: string, program: Program, item: (command: string) => object) => Edit[]} */
export function hookEdits(path, cli, program, item) {
  const command = program.hookCommand(cli);
  return Object.keys(DIALECTS[cli].moments).map((event) => ({
    path,
    at: ["hooks", event],
    value: item(command),
    command,
  }));
}

/** @type {(timeout: number) => (command: string) => object} */
export const hookGroup = (timeout) => (command) => ({ hooks: [{ type: "command", command, timeout }] });

/** @type {(cli: string, program: Program) => {command: string, args: string[]}} */
export function bridge(cli, program) {
  const [command, ...args] = program.words("bridge", cli);
  return { command, args };
}

/**
 * Where an admin's settings for a host are.
 * @type {(laptop: Laptop, linux: string, others: string, windowsBase?: string) => string}
 */
export function systemFolder({ platform, env }, linux, others, windowsBase = env.ProgramData) {
  if (platform === "win32") return join(windowsBase ?? "C:\\ProgramData", others);
  return platform === "darwin" ? join("/Library/Application Support", others) : join("/etc", linux);
}
