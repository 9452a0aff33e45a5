import { succeed } from "../load/http.js";
import { openLoop } from "../load/open-loop.js";
import { nextCall, recalls } from "../load/workloads.js";
import { progress } from "../report.js";
import { requireTranslated } from "../servers/search-reply.js";
import { figure, median, medianAndRange } from "../statistics.js";

const MOST_RESTARTS = 3;
const COLD_RATES = [20, 100];

/** @param {import("../rig.js").Rig} rig */
export async function restart(rig) {
  const { memgate, population } = await rig.usual();
  progress("Measuring restart");
  const seconds = [];
  while (seconds.length < Math.min(MOST_RESTARTS, rig.options.rounds)) {
    await memgate.stop();
    const launch = performance.now();
    await memgate.start();
    requireTranslated(await succeed(memgate.port, nextCall(recalls(population.readers, 0))));
    seconds.push((performance.now() - launch) / 1000);
    const rate = COLD_RATES[seconds.length - 1];
    if (rate !== undefined) await coldLoad(rig, rate);
  }
  rig.report.judge(
    "Restart to the first recall's answer, s",
    medianAndRange(seconds, 1),
    "≤ 10",
    median(seconds) <= 10,
  );
}

/**
 * Failures are the result here, and so no fault.
 * @param {import("../rig.js").Rig} rig
 * @param {number} rate
 */
async function coldLoad(rig, rate) {
  const { memgate, population } = await rig.usual();
  const seconds = 4 * rig.options.roundSeconds;
  const workload = recalls(population.readers, 0);
  const { succeeded, errors, longestMillis } = await openLoop(memgate.port, workload, rate, seconds);
  const failures = Object.entries(errors).map(([error, count]) => `, ${figure(count)} × ${error}`);
  rig.report.note(
    `${rate} recalls/s for the first ${seconds} s`,
    `${figure(succeeded)} answered${failures.join("")}; longest ${figure(longestMillis)} ms`,
  );
}
