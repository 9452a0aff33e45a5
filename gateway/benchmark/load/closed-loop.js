import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "../processes.js";
import { uniqueText } from "./workloads.js";

const SCRIPT = fileURLToPath(new URL("closed-loop.lua", import.meta.url));
const LAST_REPLY_SECONDS = 30;

export const CONNECTIONS = 64;

/** @typedef {{ succeeded: number, errors: Record<string, number> }} Outcome */

/**
 * Keeps one call in flight on each connection, with wrk.
 * @param {string} directory
 * @param {number} port
 * @param {import("./workloads.js").Workload} workload
 * @param {number} seconds
 * @param {number} connections
 * @param {number} joinMillis The time over which the connections make their first calls.
 */
export async function closedLoop(directory, port, workload, seconds, connections, joinMillis = 0) {
  const plan = join(directory, "wrk-plan");
  writeFileSync(plan, [workload.body, ...workload.routes.map(({ token, tag }) => `${token} ${tag}`)].join("\n"));
  const limit = `${Math.ceil(seconds) + LAST_REPLY_SECONDS}s`;
  const output = await run("wrk", [
    ...[
      "--threads=1",
      `--connections=${connections}`,
      `--duration=${limit}`,
      `--timeout=${limit}`,
      `--script=${SCRIPT}`,
    ],
    ...[
      `http://127.0.0.1:${port}${workload.path}`,
      "--",
      plan,
      `${seconds}`,
      uniqueText(),
      `${workload.leastReplyBytes}`,
      `${connections}`,
      `${joinMillis}`,
    ],
  ]);
  /** @type {Outcome & { seconds: number }} */
  const outcome = JSON.parse(output.slice(output.lastIndexOf("\n") + 1));
  return { ...outcome, perSecond: outcome.succeeded / outcome.seconds };
}
