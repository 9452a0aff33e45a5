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
 * What the vendor's plugin does in this session, where it reaches the gateway. "claimable" means that it captures under
 * the session's id, so that the gateway can leave its copy out.
 * @type {(place: Place, journal: Journal, event: HookEvent) => {recalls?: boolean, captures?: "claimable" | "alone"}}
 */
function pluginsShare(place, { origin }, { cli, isRecalled }) {
  const { env } = place;
  if (cli === "claude-code" && isClaudePluginEnabled(place)) {
    return {
      recalls: Boolean(env.SUPERMEMORY_CC_API_KEY) && env.SUPERMEMORY_API_URL === origin,
      captures: "claimable",
    };
  }
  const wasLaunched = cli === "cursor" && env.SUPERMEMORY_API_KEY && env.SUPERMEMORY_API_URL === origin;
  return wasLaunched && hasPlugin(place, cli) ? { recalls: true, captures: "alone" } : { recalls: isRecalled };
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
    !isRefusal(failure, 401) && failure instanceof Failure && `Nothing was recalled. ${failure.message}`,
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
  const plugin = pluginsShare(place, journal, event);
  const remote = remoteAt(place.directory);
  const brief = turn.takeBrief();
  // The text is on disk before any call is made, so that giving up on one loses nothing.
  if (moment !== "start" && plugin.captures !== "alone")
    turn.add(moment === "prompt" ? "user" : "assistant", said, remote);
  const hasBacklog = spool.hasWork();
  if (moment === "answer") turn.close();
  if (hasBacklog || isRenewalDue(journal, cli)) startUpkeep();
  if (moment === "answer") {
    if (!hasBacklog) await spool.send(journal);
    return {};
  }

  const call = caller(journal, journal.tokens[cli]);
  const asked = { remote, maxChars: MAX_CONTEXT_LENGTH };
  let context, failure;
  try {
    if (plugin.captures === "claimable" && sessionId) await call("POST", "/hooks/claim", { remote, sessionId });
    if (!plugin.recalls && moment === "start") {
      context = await call("POST", "/hooks/session", asked);
      turn.keepBrief(context);
    } else if (!plugin.recalls && said.trim()) {
      context = lessFactsOf(
        await call("POST", "/hooks/recall", { ...asked, prompt: said.slice(0, MAX_QUERY_LENGTH) }),
        brief,
      );
    }
  } catch (error) {
    failure = error;
  }
  return { context, notice: moment === "start" ? noticeOf(place, journal, cli, spool, failure) : undefined };
}
