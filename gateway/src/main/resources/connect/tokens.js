// Which tokens connect keeps, takes from the environment, or must ask for.
import { caller, isRefusal, TOKEN } from "./gateway.js";
import { renewalTime } from "./hooks/upkeep.js";
import { Failure } from "./terminal.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 * @typedef {import("./clients.js").Client} Client
 * @typedef {import("./journal.js").Journal} Journal
 */

/**
 * What the gateway says of a token, or undefined if it refuses it.
 * @type {(journal: Journal, token?: string) => Promise<any>}
 */
async function described(journal, token) {
  try {
    return token && (await caller(journal, token)("GET", "/self/token"));
  } catch (error) {
    if (isRefusal(error, 401)) return undefined;
    throw error;
  }
}

/** @param {string} cli */
const variableOf = (cli) => `MEMGATE_TOKEN_${cli.toUpperCase().replaceAll("-", "_")}`;

/**
 * A run that is given any token is unattended, and never waits for a browser.
 * @type {(laptop: Laptop, journal: Journal, clients: Client[]) =>
 *   Promise<{tokens: Record<string, string>, given: string[], recallOnly: string[], missing: string[]}>}
 */
export async function planTokens({ env }, journal, clients) {
  const isUnattended = Object.keys(env).some((name) => /^MEMGATE_TOKEN(_|$)/.test(name) && env[name]?.trim());
  /** @type {Record<string, string>} */
  const tokens = {};
  const given = [];
  const recallOnly = [];
  for (const { name } of clients) {
    const variable = [variableOf(name), "MEMGATE_TOKEN"].find((each) => env[each]?.trim());
    const offered = variable && env[variable]?.trim();
    if (offered && !TOKEN.test(offered)) throw new Failure(`${variable} is not a token of the gateway.`);
    // A given token that has been renewed here is refused from then on, and a script may be run again with it.
    const accepted = await described(journal, offered);
    const [token, terms] = accepted
      ? [offered, accepted]
      : [journal.tokens[name], await described(journal, journal.tokens[name])];
    const isGiven = token !== journal.tokens[name] || journal.given.includes(name);
    const staysInOneTeam = terms?.person && !terms.follows && !isGiven && !isUnattended;
    if (token && terms && !staysInOneTeam) {
      tokens[name] = token;
      if (isGiven) given.push(name);
      if (terms.access === "recall") recallOnly.push(name);
    } else if (isUnattended) {
      throw new Failure(
        variable ? `The gateway refuses the token in ${variable}.` : `Set ${variableOf(name)} or MEMGATE_TOKEN too.`,
      );
    }
  }
  return { tokens, given, recallOnly, missing: clients.map(({ name }) => name).filter((name) => !tokens[name]) };
}

/**
 * Only hooks renew. A launcher's token is in the environment of programs that are running.
 * @type {(journal: Journal, clients: Client[]) => Promise<void>}
 */
export async function scheduleRenewals(journal, clients) {
  for (const { name } of clients.filter((client) => client.host && !journal.renewAt[client.name])) {
    const time = renewalTime((await described(journal, journal.tokens[name]))?.expiresAt);
    if (time) journal.renewAt[name] = time;
  }
}
