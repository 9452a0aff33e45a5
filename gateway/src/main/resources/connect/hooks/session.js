// What the hooks do at each moment of a session, whichever the host.
import { remoteAt } from "../checkout.js";
import { caller, isRefusal } from "../gateway.js";
import { hasPlugin, isClaudePluginEnabled } from "../plugins.js";
import { Failure, printable } from "../terminal.js";
import { Spool } from "./spool.js";
import { isRenewalDue, startUpkeep } from "./upkeep.js";

/**
 * @typedef {import("../plugins.js").Place} Place
 * @typedef {import("../journal.js").Journal} Journal
 * @typedef {import("./dialects.js").Outcome} Outcome
 *
 * @typedef {object} HookEvent
 * @property {string} cli
 * @property {string} installer whose settings named this hook: the user's, or managed ones
 * @property {import("./dialects.js").Moment} moment
 * @property {string} session
 * @property {string} said the prompt, or the answer
 * @property {boolean} isRecalled whether the host has seen the vendor's plugin recall for this prompt
 */

/** The gateway searches with less than this. */
const MAX_QUERY_LENGTH = 20_000;

/** Claude Code and Cursor keep no more than 10,000 characters of a hook's output. */
const MAX_CONTEXT_LENGTH = 4000;

/**
 * Beside a vendor's plugin, recall is left to the plugin where it reaches the gateway, and the hooks claim the capture.
 * @type {(place: Place, journal: Journal, event: HookEvent) => {isPresent: boolean, recalls: boolean}}
 */
function pluginIn(place, { origin, plugins }, { cli, isRecalled }) {
  const { SUPERMEMORY_API_URL: address, SUPERMEMORY_CC_API_KEY: claudeKey, SUPERMEMORY_API_KEY: key } = place.env;
  if (cli === "opencode") return { isPresent: plugins.includes(cli), recalls: isRecalled };
  // In Codex, connect has turned the plugin's hooks off.
  const isPresent =
    cli === "claude-code" ? isClaudePluginEnabled(place) : cli === "cursor" && Boolean(key && hasPlugin(place, cli));
  return { isPresent, recalls: isPresent && address === origin && Boolean(cli === "cursor" ? key : claudeKey) };
}

/**
 * The block without the facts that an earlier one gave.
 * @type {(block: string, earlier: string) => string}
 */
function lessFactsOf(block, earlier) {
  const given = new Set(earlier.split("\n"));
  const lines = block.split("\n").filter((line) => !line.startsWith("- ") || !given.has(line));
  return lines.some((line) => line.startsWith("- ")) ? lines.join("\n") : "";
}

/**
 * Nobody sees a hook work, so the start of a session says what is wrong.
 * @type {(place: Place, journal: Journal, cli: string, spool: Spool, failure: unknown) => string | undefined}
 */
function noticeOf(place, { origin, plugins }, cli, spool, failure) {
  const isUnwired = !plugins.includes(cli) && hasPlugin(place, cli);
  const { refused, dropped } = spool.census();
  const problems = [
    isRefusal(failure, 401) && `The gateway refuses this machine's token (${failure.code}).`,
    !isRefusal(failure, 401) && failure instanceof Failure && failure.message,
    isUnwired && "A Supermemory plugin has been installed since connect ran, and may be using the cloud.",
    refused + dropped > 0 && "Some captures could not be saved.",
  ].filter(Boolean);
  return problems.length > 0
    ? printable(`Memgate: ${problems.join(" ")} Run npx ${origin}/connect.tgz doctor`)
    : undefined;
}

/** @type {(place: Place, journal: Journal, event: HookEvent) => Promise<Outcome>} */
export async function handle(place, journal, event) {
  const { cli, moment, said, session: sessionId } = event;
  if (!journal.tokens[cli]) {
    const notice = `Memgate: ${cli} is not connected. Run npx ${journal.origin}/connect.tgz`;
    return moment === "start" && journal.origin ? { notice } : {};
  }
  const spool = new Spool(place.home);
  const turn = spool.turnOf(cli, sessionId);
  if (!turn.belongsTo(event.installer)) return {};
  const plugin = pluginIn(place, journal, event);
  const remote = remoteAt(place.directory);
  const brief = turn.takeBrief();
  // The text is on disk before any call is made, so that giving up on one loses nothing.
  const mayWrite = !journal.recallOnly.includes(cli);
  if (moment !== "start" && mayWrite) turn.add(moment === "prompt" ? "user" : "assistant", said, remote);
  const hasBacklog = spool.hasWork();
  if (moment === "answer") turn.close();
  if (hasBacklog || isRenewalDue(journal, cli)) startUpkeep();
  if (moment === "answer") {
    if (!hasBacklog) await spool.send(journal);
    return {};
  }

  const call = caller(journal, journal.tokens[cli]);
  const asked = { remote, maxChars: MAX_CONTEXT_LENGTH };
  async function recall() {
    if (moment === "start") return turn.keepBrief(await call("POST", "/hooks/session", asked));
    const prompt = said.slice(0, MAX_QUERY_LENGTH).trim();
    return prompt && lessFactsOf(await call("POST", "/hooks/recall", { ...asked, prompt }), brief);
  }
  const [recalled, claimed] = await Promise.allSettled([
    plugin.recalls ? undefined : recall(),
    plugin.isPresent && mayWrite && sessionId && call("POST", "/hooks/claim", { remote, sessionId }),
  ]);
  const context = recalled.status === "fulfilled" ? recalled.value : undefined;
  const failure = [recalled, claimed].find((result) => result.status === "rejected")?.reason;
  return { context, notice: moment === "start" ? noticeOf(place, journal, cli, spool, failure) : undefined };
}
