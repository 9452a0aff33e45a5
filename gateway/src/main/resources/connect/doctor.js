import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { launcherChanges } from "./changes.js";
import { checkoutAt, git, hash } from "./checkout.js";
import { installedClients } from "./clients.js";
import { destination } from "./destination.js";
import { modeOf, read } from "./files.js";
import * as findings from "./findings.js";
import { caller, isRefusal, TOKEN, VERSION } from "./gateway.js";
import { Spool } from "./hooks/spool.js";
import { journalPath, readJournal } from "./journal.js";
import { outdatedFiles, programOf } from "./program.js";
import { Failure, say } from "./terminal.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 * @typedef {import("./journal.js").Journal} Journal
 * @typedef {import("./gateway.js").Caller} Caller
 * @typedef {(finding: string) => void} Report
 */

/** No policy can pin a tag of this shape, so the test memory is never shared. */
const PROBE_TAG = `user_project_${hash("memgate doctor")}`;
const RECALL_PATIENCE = 90_000;

/** @type {(laptop: Laptop) => Promise<boolean>} */
export async function doctor(laptop) {
  let problems = 0;
  /** @param {string} finding */
  const report = (finding) => {
    problems++;
    say(`  PROBLEM  ${finding}`);
  };
  const checkout = checkoutAt(laptop.directory);
  const journal = readJournal(laptop);
  const tokens = await checkSettings(laptop, journal, checkout?.root ?? laptop.directory, report);
  try {
    if (journal.node) await checkSpool(laptop, journal, report);
    say(`Tokens for ${laptop.origin}`);
    if (tokens.size === 0) report("There is no token here. Run connect.");
    const calls = await checkTokens(journal, tokens, report);
    const [call] = calls;
    if (call) {
      say("Team and tags");
      await checkDestinations(calls, checkout?.remote, report);
      await showTags(call, laptop, checkout);
      say("Save and recall");
      if ((await call("GET", "/self/token")).access === "recall")
        say("           not tried, since this token may only recall");
      else await proveRoundTrip(call);
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    report(error.message);
  }
  say(problems === 0 ? "All is well." : `Problems: ${problems}.`);
  return problems === 0;
}

/**
 * Answers with the tokens that the clients would really use, each with its owner's name.
 * @type {(laptop: Laptop, journal: Journal, root: string, report: Report) => Promise<Map<string, string>>}
 */
async function checkSettings(laptop, journal, root, report) {
  const tokens = new Map();
  /** @type {(owner: string, token?: string) => void} */
  const note = (owner, token = "") => void (TOKEN.test(token) && !tokens.has(token) && tokens.set(token, owner));
  if (journal.origin !== laptop.origin) throw new Failure(`This machine is connected to ${journal.origin}.`);

  say("Settings");
  const installed = installedClients(laptop);
  const connected = installed.filter(({ name }) => journal.tokens[name]);
  if (installed.length === 0) report("No agent that connect knows is installed.");
  findings.environmentFindings(laptop).forEach(report);
  if (connected.length > 0) findings.tolerantly(() => ownFileFindings(laptop, journal, installed)).forEach(report);
  for (const client of installed) {
    const found = connected.includes(client)
      ? [
          ...findings.clientFindings(laptop, journal, client, root),
          ...(await findings.blockers(laptop, client, root)),
          ...(client.host && journal.node ? tryHook(laptop, journal, client.name) : []),
        ]
      : [
          "Not connected, so it has no memory here, and a Supermemory plugin may use the cloud. Run connect.",
          ...findings.obstacles(laptop, journal, client),
          ...findings.strayKeys(laptop, client),
        ];
    found.forEach((finding) => report(`${client.name}: ${finding}`));
    if (found.length === 0) say(`  ok       ${client.name}`);
    note(client.name, journal.tokens[client.name]);
    for (const { key, get } of connected.includes(client) ? findings.placesOf(laptop, client) : []) {
      findings.tolerantly(() => [(key && get(key)) ?? ""]).forEach((token) => note(client.name, token));
    }
  }
  findings.KEY_VARIABLES.forEach((name) => note(name, laptop.env[name]));
  return tokens;
}

/** @type {(laptop: Laptop, journal: Journal, installed: import("./clients.js").Client[]) => string[]} */
function ownFileFindings(laptop, journal, installed) {
  const [connected, others] = [true, false].map((has) =>
    installed.filter(({ name }) => name in journal.tokens === has),
  );
  const scripts = launcherChanges(laptop, journal, connected, []).filter(({ original }) => original.kind === "script");
  const found = scripts
    .filter(({ path, text }) => others.length === 0 && text !== read(path))
    .map(({ path }) => `${path} is not as connect would leave it. Run connect again.`);
  if (outdatedFiles(laptop).length > 0)
    found.push(`The hooks here are missing, or not the gateway's (${VERSION}). Run connect again.`);
  const isOpen = laptop.platform !== "win32" && (modeOf(journalPath(laptop)) ?? 0) & 0o077;
  return isOpen ? [...found, `Other users can read ${journalPath(laptop)}.`] : found;
}

/**
 * Runs the very command that the host would.
 * @type {(laptop: Laptop, journal: Journal, cli: string) => string[]}
 */
function tryHook(laptop, journal, cli) {
  const command = programOf(laptop, journal).hookCommand(cli);
  const input = JSON.stringify({ hook_event_name: "MemgateDoctor" });
  const { stdout } = spawnSync(command, { shell: true, cwd: laptop.home, input, encoding: "utf8", timeout: 30_000 });
  const works = stdout?.includes('"hasToken":true') && programOf(laptop, journal).node === journal.node;
  return works ? [] : ["Its hook does not start: the program, or the Node that ran it, is gone. Run connect again."];
}

/** @type {(laptop: Laptop, journal: Journal, report: Report) => Promise<void>} */
async function checkSpool({ home }, journal, report) {
  const spool = new Spool(home);
  findings.tolerantly(() => spool.tryWriting()).forEach((why) => report(`${why} No capture can be kept.`));
  spool.sweep();
  (await spool.send(journal)).forEach((why, cli) => report(`${cli}: Captures are waiting in ${spool.folder}. ${why}`));
  const { refused, dropped } = spool.census();
  if (refused > 0)
    report(`Captures that the gateway refused: ${refused}. Read and delete the .refused files in ${spool.folder}.`);
  if (dropped > 0)
    report(`Captures lost while the spool was full: ${dropped}. Delete the file "dropped" in ${spool.folder}.`);
}

/**
 * Answers with the tokens that work. An unreachable gateway ends the check, since it says nothing about any.
 * @type {(journal: Journal, tokens: Map<string, string>, report: Report) => Promise<Caller[]>}
 */
async function checkTokens(journal, tokens, report) {
  const working = [];
  for (const [token, owner] of tokens) {
    const call = caller(journal, token);
    try {
      const { member, role, team, cli, machine } = await call("GET", "/self/token");
      say(`  ok       ${owner}: ${member}, ${role} of team ${team}; source ${cli} on ${machine}`);
      working.push(call);
    } catch (error) {
      if (!isRefusal(error, 401)) throw error;
      report(`${owner}: the gateway is up, and refuses this token (${error.code}). Run connect again.`);
    }
  }
  return working;
}

/**
 * Tokens of different ages can lead to different teams.
 * @type {(calls: Caller[], remote: string | undefined, report: Report) => Promise<void>}
 */
async function checkDestinations(calls, remote, report) {
  const reasons = new Map();
  for (const call of calls) {
    const { sentence, reason } = await destination(call, remote);
    reasons.set(sentence, reason ?? reasons.get(sentence));
  }
  reasons.forEach((reason, sentence) => (reason ? report(`${sentence} ${reason}`) : say(`  ok       ${sentence}`)));
}

/** @type {(call: Caller, laptop: Laptop, checkout: ReturnType<typeof checkoutAt>) => Promise<void>} */
async function showTags(call, { directory }, checkout) {
  const email = git(directory, "config", "user.email");
  const tags = [...(checkout?.pathTags ?? []), ...(email ? [`omp_user_${hash(email)}`] : []), "sm_project_default"];
  const questions = [...(checkout?.remote ? [{ remote: checkout.remote }] : []), ...tags.map((tag) => ({ tag }))];
  for (const question of questions) {
    const { tag, pool, rule } = await call("POST", "/self/resolution", question);
    say(`           ${tag} -> ${pool} (rule ${rule})`);
  }
}

/** @param {Caller} call */
async function proveRoundTrip(call) {
  const content = `The Memgate doctor saved test memory ${randomUUID().slice(0, 8)}.`;
  const { id } = await call("POST", "/v3/documents", { containerTag: PROBE_TAG, content });
  try {
    say("  ok       saved a test memory in a private pool");
    for (const giveUpAt = Date.now() + RECALL_PATIENCE; Date.now() < giveUpAt; await pause(1500)) {
      const { results } = await call("POST", "/v3/search", { containerTags: [PROBE_TAG], q: content });
      if (JSON.stringify(results).includes(content)) return say("  ok       recalled it");
    }
    throw new Failure(`The test memory was not recalled within ${RECALL_PATIENCE / 1000} seconds.`);
  } finally {
    await call("DELETE", `/v3/documents/${encodeURIComponent(id)}`);
    say("  ok       deleted it");
  }
}
