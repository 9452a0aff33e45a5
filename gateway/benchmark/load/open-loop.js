import { availableParallelism } from "node:os";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { Connections } from "./connections.js";
import { nextCall } from "./workloads.js";

const CALLS_IN_A_TURN = 64;

/**
 * Sends calls on a fixed schedule, however many are unanswered, and times each from when it was due. So a stall is
 * charged to every call that it delays.
 * @param {number} port
 * @param {import("./workloads.js").Workload} workload
 * @param {number} perSecond
 * @param {number} seconds
 */
export async function openLoop(port, workload, perSecond, seconds) {
  const connections = new Connections(port);
  /** @type {number[]} */
  const millis = [];
  /** @type {Record<string, number>} */
  const errors = {};
  let longestMillis = 0;
  let behindMillis = 0;
  const start = performance.now();
  const cpuAtStart = process.cpuUsage();

  for (let sent = 0; sent < perSecond * seconds; sent++) {
    const due = start + (sent * 1000) / perSecond;
    while (performance.now() < due) await sleep(Math.max(1, due - performance.now()));
    // Behind schedule it never sleeps, so it would read no reply, open a connection for each call and fall further behind.
    if (sent % CALLS_IN_A_TURN === 0) await nextTurn();
    behindMillis = Math.max(behindMillis, performance.now() - due);
    connections.send(nextCall(workload), (outcome) => {
      const taken = performance.now() - due;
      const error = outcome instanceof Error ? String(outcome) : errorOf(outcome, workload.leastReplyBytes);
      longestMillis = Math.max(longestMillis, taken);
      if (error === undefined) millis.push(taken);
      else errors[error] = (errors[error] ?? 0) + 1;
    });
  }
  while (connections.inFlight > 0) await sleep(5);
  connections.close();
  const elapsed = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(cpuAtStart);
  const shareOfCores = (user + system) / 1e6 / elapsed / availableParallelism();
  return { succeeded: millis.length, errors, millis, longestMillis, behindMillis, seconds: elapsed, shareOfCores };
}

/**
 * @param {import("./http.js").Reply} reply
 * @param {number} leastBytes
 */
function errorOf({ status, degraded, body }, leastBytes) {
  if (status !== 200) return `${status} ${/"code":"(\w+)"/.exec(body.toString())?.[1] ?? ""}`;
  return degraded || body.length < leastBytes ? "incomplete reply" : undefined;
}
