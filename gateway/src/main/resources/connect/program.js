// The copy of this package that hooks and launchers run, since npm may clear its own at any time.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { read, target, write } from "./files.js";
import { FOLDER } from "./journal.js";
import { shWord } from "./shells.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 * @typedef {ReturnType<typeof programOf>} Program
 */

const SOURCE = fileURLToPath(new URL(".", import.meta.url));

/** These outlast an upgrade of Node, which the file that they lead to does not. */
const LASTING_NODES = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"];

/** @param {Laptop} laptop */
export const programFolder = ({ home }) => join(home, FOLDER, "program");

/**
 * Node is named by its path, since an IDE's PATH may not have it.
 * @type {(laptop: Laptop, journal: {node?: string}) => {node: string, script: (name: string) => string,
 *   words: (name: string, cli: string) => string[], hookCommand: (cli: string) => string}}
 */
export const programOf = (laptop, journal) => {
  const running = LASTING_NODES.find((path) => target(path) === process.execPath) ?? process.execPath;
  const node = journal.node && existsSync(journal.node) ? journal.node : running;
  /** @param {string} name */
  const script = (name) => join(programFolder(laptop), "hooks", `${name}.js`);
  return {
    node,
    script,
    words: (name, cli) => [node, script(name), cli],
    // On Windows the shell may be cmd, PowerShell or bash, and no quoted program name works in all three.
    hookCommand: (cli) =>
      laptop.platform === "win32"
        ? `node "${script("hook").replaceAll("\\", "/")}" ${cli}`
        : `${shWord(node)} ${shWord(script("hook"))} ${cli}`,
  };
};

/**
 * The files of the copy that are missing or differ from this package's.
 * @param {Laptop} laptop
 */
export const outdatedFiles = (laptop) =>
  readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(SOURCE, name)).isFile())
    .filter((name) => read(join(SOURCE, name)) !== read(join(programFolder(laptop), name)));

/** @param {Laptop} laptop */
export function installProgram(laptop) {
  for (const name of outdatedFiles(laptop)) write(join(programFolder(laptop), name), read(join(SOURCE, name)) ?? "");
}

/** @param {Laptop} laptop */
export const removeProgram = (laptop) => rmSync(programFolder(laptop), { recursive: true, force: true });
