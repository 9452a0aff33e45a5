import { resolve } from "node:path";
import { changesFor } from "./changes.js";
import { checkoutAt } from "./checkout.js";
import { installedClients, knownClients } from "./clients.js";
import { destination } from "./destination.js";
import { target, write } from "./files.js";
import { blockers, clientFindings, environmentFindings, obstacles, strayKeys } from "./findings.js";
import { caller, revoke, signIn, VERSION } from "./gateway.js";
import { readJournal, writeJournal } from "./journal.js";
import { applyLinks, needsConsent, planLinks, showLinks } from "./links.js";
import { installProgram, outdatedFiles, programFolder, programOf } from "./program.js";
import { hasLauncher } from "./shells.js";
import { agreed, Failure, say } from "./terminal.js";
import { planTokens, scheduleRenewals } from "./tokens.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 * @typedef {import("./clients.js").Client} Client
 * @typedef {import("./journal.js").Journal} Journal
 */

/** @type {(laptop: Laptop, unasked: boolean) => Promise<boolean>} */
export async function connect(laptop, unasked) {
  const journal = readJournal(laptop);
  if (journal.origin !== laptop.origin) {
    throw new Failure(`This machine is connected to ${journal.origin}. Run undo first.`);
  }
  const installed = installedClients(laptop);
  if (installed.length === 0) {
    const names = knownClients(laptop).map(({ name }) => name);
    throw new Failure(`None of these is installed: ${names.join(", ")}.`);
  }
  journal.node = programOf(laptop, journal).node;
  if (laptop.env.NODE_EXTRA_CA_CERTS) journal.authorities = resolve(laptop.env.NODE_EXTRA_CA_CERTS);
  const clients = installed.filter((client) => isReady(laptop, journal, client));
  // A client that was connected and has since become unsafe loses its token. It keeps the addresses, on later runs
  // too, since without them it would take any old key to the cloud.
  const unsafe = installed.filter(
    (client) => !clients.includes(client) && (journal.tokens[client.name] || hasLauncher(laptop, client.commands[0])),
  );
  const losing = unsafe.map(({ name }) => name).filter((name) => journal.tokens[name]);
  if (clients.length + unsafe.length === 0) return false;

  const { tokens, given, recallOnly, missing } = await planTokens(laptop, journal, clients);
  const planned = changesFor(laptop, { ...journal, tokens }, clients, unsafe);
  const writer = clients.find(({ name }) => !recallOnly.includes(name));
  const links = writer ? planLinks(laptop, journal) : { tags: [] };
  const installs = outdatedFiles(laptop).length > 0;
  if (installs) say(`Install version ${VERSION} of Memgate's hooks in ${programFolder(laptop)}`);
  planned.forEach(show);
  if (planned.length > 0 && writer && clients.some(({ host }) => host)) {
    say(
      "The hooks send each prompt and answer to the gateway. They stay private, unless the team's policy shares them.",
    );
  }
  losing.forEach((name) => say(`Revoke the token of ${name}.`));
  missing.filter((name) => journal.tokens[name]).forEach((name) => say(`Replace the token of ${name}.`));
  showLinks(journal, links);
  const isNew = installs || planned.length + losing.length > 0 || needsConsent(journal, links);
  if (isNew && !unasked && !(await agreed("Go ahead?"))) return false;

  for (const name of losing) await retire(journal, name);
  if (missing.length > 0) Object.assign(tokens, await signIn(journal, missing));
  for (const name of Object.keys(tokens).filter((each) => tokens[each] !== journal.tokens[each])) {
    // One that the gateway refuses for now, and so will not revoke, must not stand in the way of its successor.
    await retire(journal, name).catch((error) =>
      say(`Warning: the old token of ${name} is not revoked. ${error.message}`),
    );
  }
  Object.assign(journal.tokens, tokens);
  journal.given = [...new Set([...journal.given, ...given])];
  journal.recallOnly = recallOnly;
  journal.plugins = clients.filter(({ file, keyVariable }) => file || keyVariable).map(({ name }) => name);
  writeJournal(laptop, journal);
  installProgram(laptop);
  // Worked out again, since the files may have changed while the person was in the browser.
  const changes = changesFor(laptop, journal, clients, unsafe);
  changes.forEach((change) => apply(laptop, journal, change));
  await scheduleRenewals(journal, clients);
  writeJournal(laptop, journal);
  if (writer) await applyLinks(laptop, journal, caller(journal, tokens[writer.name]), links);

  say(`Connected: ${clients.map(({ name }) => name).join(", ") || "nothing"}.`);
  say(
    changes.length > 0 ? "Open a new terminal, and restart any of them that is running." : "No file needed a change.",
  );
  await showWhatIsLeft(laptop, journal, clients, unsafe);
  return clients.length === installed.length;
}

/** @type {(laptop: Laptop, journal: Journal, client: Client) => boolean} */
function isReady(laptop, journal, client) {
  const reasons = obstacles(laptop, journal, client);
  reasons.forEach((reason) => say(`Skipping ${client.name}: ${reason}`));
  return reasons.length === 0;
}

/** @type {(journal: Journal, cli: string) => Promise<void>} */
async function retire(journal, cli) {
  delete journal.renewAt[cli];
  if (journal.tokens[cli] && !journal.given.includes(cli)) await revoke(journal, journal.tokens[cli]);
  delete journal.tokens[cli];
  journal.given = journal.given.filter((name) => name !== cli);
}

/** @param {import("./changes.js").Change} change */
function show({ path, holdsToken, summary }) {
  const real = target(path);
  say(
    `${path}${real === path ? "" : `, a link to ${real}`}${holdsToken ? " (holds a token; only you can read it)" : ""}`,
  );
  summary.forEach((line) => say(`  ${line}`));
}

/** @type {(laptop: Laptop, journal: Journal, change: import("./changes.js").Change) => void} */
function apply(laptop, journal, { path, text, mode, original }) {
  // The journal goes first, so that undo works wherever this stops.
  journal.files[path] = original;
  writeJournal(laptop, journal);
  write(path, text, mode);
}

/** @type {(laptop: Laptop, journal: Journal, clients: Client[], unsafe: Client[]) => Promise<void>} */
async function showWhatIsLeft(laptop, journal, clients, unsafe) {
  const { root = laptop.directory, remote } = checkoutAt(laptop.directory) ?? {};
  const left = new Set([...environmentFindings(laptop), ...unsafe.flatMap((client) => strayKeys(laptop, client))]);
  const sentences = new Set();
  for (const client of clients) {
    const { sentence, reason } = await destination(caller(journal, journal.tokens[client.name]), remote);
    const findings = [...clientFindings(laptop, journal, client, root), ...(await blockers(laptop, client, root))];
    sentences.add(sentence);
    [...(reason ? [reason] : []), ...findings].forEach((finding) => left.add(finding));
  }
  sentences.forEach((sentence) => say(sentence));
  left.forEach((finding) => say(`Warning: ${finding}`));
}
