// Finds the settings on this machine that would leave an agent with no memory, or send content or a token anywhere but
// to the gateway.
import { join } from "node:path";
import { clientChanges } from "./changes.js";
import { inFile, literalIn, readSettings } from "./edits.js";
import { modeOf, read } from "./files.js";
import { TOKEN } from "./gateway.js";
import { addresses, hasPlugin } from "./plugins.js";
import { stringAt } from "./settings-text.js";
import { hasLoader, profiles, scriptPath, variablesOf } from "./shells.js";
import { Failure } from "./terminal.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 * @typedef {import("./clients.js").Client} Client
 * @typedef {import("./journal.js").Journal} Journal
 * @typedef {{where: string, wanted: Record<string, string>, key?: string, get: (name: string) => string | undefined}} Place
 */

export const KEY_VARIABLES = ["API_KEY", "CC_API_KEY", "CODEX_API_KEY", "OPENCLAW_API_KEY"].map(
  (name) => `SUPERMEMORY_${name}`,
);

/** @type {(given: string, wanted: string) => boolean} */
const isSame = (given, wanted) => given.trim().replace(/\/+$/, "").toLowerCase() === wanted;

/** @type {(name: string, where: string, given: string | undefined, wanted: string) => string[]} */
function checkAddress(name, where, given, wanted) {
  if (!given) return [`${name} is not set in ${where}, so it points at the cloud. It should be ${wanted}.`];
  const shown = given.replace(/\/\/[^/]*@/, "//").split("?")[0];
  return isSame(given, wanted) ? [] : [`${name} in ${where} points at ${shown}. It should be ${wanted}.`];
}

/**
 * A file that cannot be read is a finding too, and hides no other.
 * @type {(look: () => string[] | void) => string[]}
 */
export function tolerantly(look) {
  try {
    return look() ?? [];
  } catch (error) {
    if (error instanceof Failure) return [error.message];
    throw error;
  }
}

/** @type {(path: string, ...keys: string[]) => string | undefined} */
function setting(path, ...keys) {
  const text = readSettings(path);
  return inFile(path, () => stringAt(text, keys));
}

/**
 * Variables set by hand must be all four or none, since each client reads a different few.
 * @param {Laptop} laptop
 */
export function environmentFindings({ origin, env }) {
  const wanted = addresses(origin);
  if (![...Object.keys(wanted), ...KEY_VARIABLES].some((name) => env[name])) return [];
  return Object.entries(wanted).flatMap(([name, url]) => checkAddress(name, "this shell", env[name], url));
}

/**
 * Why a token given to this client could reach the cloud, or could not be given at all.
 * @type {(laptop: Laptop, journal: Journal, client: Client) => string[]}
 */
export const obstacles = (laptop, journal, client) =>
  tolerantly(() => {
    const { file, manifest, packageFiles = [], since = "" } = client;
    clientChanges(laptop, journal, client);
    const wanted = addresses(laptop.origin);
    const found = (file?.overriddenBy ?? [])
      .filter((name) => laptop.env[name])
      .flatMap((name) => checkAddress(name, "this shell", laptop.env[name], wanted[name]));

    if (manifest && !literalIn(manifest, "configSchema", "properties", "baseUrl")) {
      found.push(`${manifest} is missing or declares no baseUrl. Install or update the Supermemory plugin.`);
    }
    for (const path of packageFiles) {
      const version = setting(path, "version");
      if (version && version.localeCompare(since, "en", { numeric: true }) < 0) {
        found.push(
          `The Supermemory plugin in ${path} is ${version}, and may ignore baseUrl. Use ${since} or later, and delete it.`,
        );
      }
    }
    const key = client.keyVariable ?? file?.key ?? "";
    for (const path of KEY_VARIABLES.includes(key) ? (client.mcpFiles ?? []) : []) {
      const text = read(path) ?? "";
      const lost = ["SUPERMEMORY_API_URL", "SUPERMEMORY_MCP_URL"].filter((name) => !text.includes(name));
      if (text.includes(key) && lost.length > 0) {
        found.push(`${path} hands ${key} to an MCP server without ${lost.join(" and ")}. Pass on all three.`);
      }
    }
    return found;
  });

/**
 * Everywhere that the client's token and addresses should be.
 * @type {(laptop: Laptop, client: Client) => Place[]}
 */
export function placesOf(laptop, { file, keyVariable, commands }) {
  /** @type {Place[]} */
  const places = [];
  if (file) {
    const get = (/** @type {string} */ name) => setting(file.path, ...file.section, name);
    places.push({ where: file.path, wanted: file.addresses, key: file.key, get });
  }
  for (const path of new Set(profiles(laptop).map(({ dialect }) => scriptPath(laptop, dialect)))) {
    for (const command of keyVariable ? commands : []) {
      places.push({
        where: `${path} (function ${command})`,
        wanted: addresses(laptop.origin),
        get: (name) => variablesOf(read(path) ?? "", command)[name],
      });
    }
  }
  return places;
}

/** @type {(place: Place) => string[]} */
function placeFindings({ where, wanted, key, get }) {
  const found = Object.entries(wanted).flatMap(([name, url]) => checkAddress(name, where, get(name), url));
  return !key || TOKEN.test(get(key) ?? "") ? found : [...found, `${key} in ${where} is not a token of the gateway.`];
}

/** @type {(laptop: Laptop, client: Client) => string[]} */
function startFindings(laptop, { name, file, keyVariable }) {
  const shells = keyVariable ? profiles(laptop) : [];
  const found = shells
    .filter(({ path }) => !hasLoader(read(path) ?? ""))
    .map(({ path }) => `${path} does not load the launchers.`);
  if (keyVariable && shells.length === 0) found.push("The launchers need bash, zsh, fish or PowerShell.");
  if (file && laptop.platform !== "win32" && (modeOf(file.path) ?? 0) & 0o077)
    found.push(`Other users can read ${file.path}.`);
  if (name === "opencode" && file && read(file.path)?.startsWith("\uFEFF")) {
    found.push(`The plugin ignores ${file.path}, because it starts with a byte order mark.`);
  }
  return found;
}

/** @type {(laptop: Laptop, path: string) => string[]} */
function overrideFindings({ origin }, path) {
  const text = read(path) ?? "";
  const found = /["']https:\/\/mcp\.supermemory\.ai/.test(text) ? [`${path} lists the cloud's MCP server.`] : [];
  if (!path.endsWith(".json") || !/SUPERMEMORY_|baseUrl/.test(text)) return found;
  const urls = Object.entries(addresses(origin)).map(([name, url]) => ({ keys: ["env", name], url }));
  for (const { keys, url } of [...urls, { keys: ["baseUrl"], url: origin }]) {
    const given = setting(path, ...keys);
    if (given) found.push(...checkAddress(keys.join("."), path, given, url));
  }
  return found;
}

/**
 * A login names its server if it was made with OAuth, and one to the gateway is no danger.
 * @type {(laptop: Laptop, client: Client, path: string) => string[]}
 */
function strayKeyFindings({ origin }, { name }, path) {
  if (setting(path, "apiKey")) return [`${path} holds a key, which ${name} can send to the cloud. Remove the key.`];
  const isElsewhere = setting(path, "type") === "oauth" && !read(path)?.includes(`"${origin}/`);
  return isElsewhere
    ? [`${path} holds a login to another server, which ${name} can use instead. Delete the file.`]
    : [];
}

/** @type {(laptop: Laptop, client: Client) => string[]} */
export const strayKeys = (laptop, client) =>
  (client.keyFiles ?? []).flatMap((path) => tolerantly(() => strayKeyFindings(laptop, client, path)));

/** @type {(laptop: Laptop, journal: Journal, client: Client) => string[]} */
function memoryFindings(laptop, journal, client) {
  if (!client.host) {
    const isBare = hasPlugin(laptop, client.name) === false;
    return isBare ? [`No Supermemory plugin was found in ${client.folder}, and without one it has no memory.`] : [];
  }
  return clientChanges(laptop, journal, client)
    .filter(({ path, text }) => text !== read(path))
    .map(({ path, summary }) => `${path} is not as connect would leave it (${summary[0]}). Run connect again.`);
}

/**
 * All that is wrong with a connected client's settings.
 * @type {(laptop: Laptop, journal: Journal, client: Client, root: string) => string[]}
 */
export function clientFindings(laptop, journal, client, root) {
  const others = [...(client.mcpFiles ?? []), ...(client.projectFiles ?? []).map((name) => join(root, name))];
  const looks = [
    () => obstacles(laptop, journal, client),
    () => startFindings(laptop, client),
    ...placesOf(laptop, client).map((place) => () => placeFindings(place)),
    ...others.filter((path) => path !== client.file?.path).map((path) => () => overrideFindings(laptop, path)),
    () => strayKeys(laptop, client),
    () => memoryFindings(laptop, journal, client),
  ];
  return [...new Set(looks.flatMap(tolerantly))];
}

/**
 * Why a host would not run hooks that are in its settings. This may start the host, to ask it.
 * @type {(laptop: Laptop, client: Client, root: string) => Promise<string[]>}
 */
export async function blockers(laptop, { host }, root) {
  try {
    return (await host?.blockers?.(laptop, root)) ?? [];
  } catch (error) {
    if (error instanceof Failure) return [error.message];
    throw error;
  }
}
