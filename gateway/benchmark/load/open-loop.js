import { Agent } from "node:http";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { send } from "./http.js";
import { nextCall } from "./workloads.js";

const CALLS_IN_A_TURN = 16;

/**
 * Sends calls on a fixed schedule, however many are unanswered, and times each from when it was due. So a stall is
 * charged to every call that it delays.
 * @param {number} port
 * @param {import("./workloads.js").Workload} workload
 * @param {number} perSecond
 * @param {number} seconds
 */
export async function openLoop(port, workload, perSecond, seconds) {
  // As a load balancer would. By default all but 256 are closed whenever a batch of replies arrives.
  const agent = new Agent({ keepAlive: true, maxFreeSockets: Infinity });
  /** @type {number[]} */
  const millis = [];
  /** @type {Record<string, number>} */
  const errors = {};
  let longestMillis = 0;
  let behindMillis = 0;
  const inFlight = new Set();
  const start = performance.now();

  for (let sent = 0; sent < perSecond * seconds; sent++) {
    const due = start + (sent * 1000) / perSecond;
    while (performance.now() < due) await sleep(Math.max(1, due - performance.now()));
    // Behind schedule it never sleeps, so it would read no reply, open a connection for each call and fall further behind.
    if (sent % CALLS_IN_A_TURN === 0) await nextTurn();
    behindMillis = Math.max(behindMillis, performance.now() - due);
    const call = send(port, nextCall(workload), agent)
      .then((reply) => errorOf(reply, workload.leastReplyBytes), String)
      .then((error) => {
        const taken = performance.now() - due;
        longestMillis = Math.max(longestMillis, taken);
        if (error === undefined) millis.push(taken);
        else errors[error] = (errors[error] ?? 0) + 1;
        inFlight.delete(call);
      });
    inFlight.add(call);
  }
  await Promise.all(inFlight);
  agent.destroy();
  return { succeeded: millis.length, errors, millis, longestMillis, behindMillis };
}

/**
 * @param {import("./http.js").Reply} reply
 * @param {number} leastBytes
 */
function errorOf({ status, degraded, body }, leastBytes) {
  if (status !== 200) return `${status} ${/"code":"(\w+)"/.exec(body.toString())?.[1] ?? ""}`;
  return degraded || body.length < leastBytes ? "incomplete reply" : undefined;
}
