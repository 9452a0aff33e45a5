// Works out the changes that connect makes and undo takes back. Nothing here writes.
import { settingsChange, without } from "./edits.js";
import { modeOf, OWNER_ONLY, read } from "./files.js";
import { addresses } from "./plugins.js";
import { programOf } from "./program.js";
import { profiles, script, scriptPath, withLoader, withoutLoader } from "./shells.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 * @typedef {import("./clients.js").Client} Client
 * @typedef {import("./journal.js").Journal} Journal
 * @typedef {import("./journal.js").Original} Original
 * @typedef {{path: string, text: string, mode?: number, holdsToken?: boolean, summary: string[], original: Original}} Change
 */

/** @type {(file: import("./clients.js").SettingsFile, token: string) => import("./edits.js").Edit[]} */
const pluginEdits = ({ path, section, key, addresses: urls }, token) => [
  ...Object.entries(urls).map(([name, value]) => ({ path, at: [...section, name], value })),
  { path, at: [...section, key], value: token, isToken: true },
];

/**
 * The changes to one client's own files, whether or not they have been made. With no token it gets a stand-in, to show.
 * @type {(laptop: Laptop, journal: Journal, client: Client) => Change[]}
 */
export function clientChanges(laptop, journal, { name, host, file }) {
  const program = programOf(laptop, journal);
  const edits = [
    ...(host?.edits?.(laptop, program) ?? []),
    ...(file ? pluginEdits(file, journal.tokens[name] ?? "(a new token)") : []),
  ];
  const byPlace = new Map(edits.map((edit) => [JSON.stringify([edit.path, edit.at]), edit]));
  const settings = [...new Set(edits.map(({ path }) => path))].map((path) =>
    settingsChange(
      path,
      [...byPlace.values()].filter((edit) => edit.path === path),
      journal.files[path],
    ),
  );
  return [...settings, ...(host?.scripts?.(laptop, program) ?? [])];
}

/** @type {(laptop: Laptop, journal: Journal, clients: Client[], tokenless: Client[]) => Change[]} */
export function launcherChanges(laptop, journal, clients, tokenless) {
  const urls = addresses(laptop.origin);
  /** @type {(client: Client, token: import("./shells.js").Value) => import("./shells.js").Launcher[]} */
  const launchersOf = ({ keyVariable: key, commands }, token) =>
    key ? commands.map((command) => ({ command, variables: { ...urls, [key]: token } })) : [];
  const withToken = clients.flatMap((client) =>
    launchersOf(client, programOf(laptop, journal).words("token", client.name)),
  );
  // Empty rather than left out, so that a key in the shell is not inherited.
  const withNone = tokenless.flatMap((client) => launchersOf(client, ""));
  const launchers = [...withToken, ...withNone];
  const shells = profiles(laptop).filter(({ dialect }) => launchers.length > 0 || read(scriptPath(laptop, dialect)));
  const summary = [
    `start ${withToken.map(({ command }) => command).join(", ") || "nothing"} with its own token and`,
    ...Object.entries(urls).map(([name, value]) => `  ${name}=${value}`),
    ...withNone.map(({ command }) => `start ${command} with those addresses and no token`),
  ];
  /** @type {Change[]} */
  const scripts = [...new Set(shells.map(({ dialect }) => dialect))].map((dialect) => ({
    path: scriptPath(laptop, dialect),
    text: script(dialect, launchers),
    mode: OWNER_ONLY,
    summary,
    original: { kind: "script", values: [] },
  }));
  return scripts.concat(
    shells.map(({ path, dialect }) => ({
      path,
      text: withLoader(read(path) ?? "", dialect),
      summary: [`add ${dialect.loader}`],
      original: journal.files[path] ?? { kind: "profile", mode: modeOf(path), values: [] },
    })),
  );
}

/**
 * The changes that are still to be made.
 * @type {(laptop: Laptop, journal: Journal, clients: Client[], tokenless?: Client[]) => Change[]}
 */
export function changesFor(laptop, journal, clients, tokenless = []) {
  const isOpen = (/** @type {Change} */ { path, mode }) => laptop.platform !== "win32" && mode && modeOf(path) !== mode;
  return clients
    .flatMap((client) => clientChanges(laptop, journal, client))
    .concat(launcherChanges(laptop, journal, clients, tokenless))
    .filter((change) => change.text !== read(change.path) || isOpen(change));
}

/**
 * The file without connect's changes and with all made since, or undefined if nothing of it should be left.
 * @type {(path: string, original: Original) => string | undefined}
 */
export function restored(path, { kind, mode, values }) {
  const current = read(path);
  if (current === undefined || kind === "script") return undefined;
  const text = kind === "profile" ? withoutLoader(current) : without(path, values).replace(/^\n$/, "");
  return mode === undefined && /^(\{\})?$/.test(text.trim()) ? undefined : text;
}
