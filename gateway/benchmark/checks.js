import { figure } from "./statistics.js";
import { cpuMicros, familyCpuMicros } from "./usage.js";

/** @typedef {import("./load/closed-loop.js").Outcome} Outcome */
/** @typedef {import("./servers/memgate.js").Memgate} Memgate */

/** @param {Outcome} outcome */
export const errorCount = ({ errors }) => Object.values(errors).reduce((sum, count) => sum + count, 0);

/**
 * Whether the count is one for each call that succeeded. A failed call, a fault already, may have got as far.
 * @param {Outcome} outcome
 * @param {number} count
 */
const accountsFor = (outcome, count) => count >= outcome.succeeded && count <= outcome.succeeded + errorCount(outcome);

/**
 * @param {import("./report.js").Report} report
 * @param {string} server
 * @param {Outcome} outcome
 */
export function checkReplies(report, server, outcome) {
  const kinds = Object.entries(outcome.errors).map(([error, count]) => `${figure(count)} × ${error}`);
  if (kinds.length > 0)
    report.fault(`${server}: ${kinds.join(", ")}, beside ${figure(outcome.succeeded)} good replies`);
}

/**
 * Runs a load, and checks that each call that succeeded left one audit event. The CPU times include the sealing of
 * those events, part of which comes after the load.
 * @template {Outcome} O
 * @param {import("./report.js").Report} report
 * @param {Memgate} memgate
 * @param {string} action
 * @param {() => Promise<O>} load
 */
export async function audited(report, memgate, action, load) {
  const { database } = memgate;
  await memgate.untilSealed();
  const lastEvent = await database.number("SELECT coalesce(max(last_seq), 0) FROM audit_segment");
  const before = { gateway: cpuMicros(memgate.pid), database: familyCpuMicros(database.pid) };
  const outcome = await load();
  await memgate.untilSealed();
  const cpuPerCall = (cpuMicros(memgate.pid) - before.gateway) / outcome.succeeded;
  const databaseCpuPerCall = (familyCpuMicros(database.pid) - before.database) / outcome.succeeded;

  checkReplies(report, `Memgate, ${action}`, outcome);
  const requests = [];
  for await (const event of memgate.auditEvents(lastEvent))
    if (event.action === action && event.outcome === "ok") requests.push(event.requestId);
  const [events, calls] = [requests.length, new Set(requests).size];
  if (events !== calls || !accountsFor(outcome, events)) {
    report.fault(
      `${outcome.succeeded} calls of ${action} succeeded, but the audit has ${events} events for ${calls} calls`,
    );
  }
  return { ...outcome, cpuPerCall, databaseCpuPerCall };
}

/**
 * As `audited`, and checks that each recall cost one upstream call: that neither the cache nor an empty pool answered.
 * @template {Outcome} O
 * @param {import("./report.js").Report} report
 * @param {Memgate} memgate
 * @param {() => Promise<O>} load
 */
export async function uncached(report, memgate, load) {
  const searches = () => memgate.metric("memgate_upstream_calls_seconds_count", 'operation="search"');
  const before = await searches();
  const outcome = await audited(report, memgate, "memory.search", load);
  const made = (await searches()) - before;
  if (!accountsFor(outcome, made)) {
    report.fault(`${outcome.succeeded} recalls made ${made} upstream calls`);
  }
  return outcome;
}
