import { errorCount } from "../checks.js";
import { memgateContestant } from "../contestants.js";
import { populate } from "../population.js";
import { USUAL_TEAMS } from "../rig.js";
import { DELAY_MILLIS } from "../servers/slow-upstream.js";
import { figure } from "../statistics.js";
import { applicationThreads, peakDuring } from "../usage.js";

const CALLS = 2000;
const JOIN_MILLIS = 2000;
const HEAP_MEGABYTES = 512;

/** @param {import("../rig.js").Rig} rig */
export async function waiting(rig) {
  const { report, options } = rig;
  const { memgate, contestant } = await rig.usual();
  const { held } = await rig.slowUpstream();
  await rig.warmedUp(contestant);
  const slow = await memgateContestant(report, memgate, (await populate(memgate, USUAL_TEAMS, "slow")).readers);
  const heap = Number(/-XX:MaxHeapSize=(\d+)/.exec(await memgate.jcmd("VM.flags"))?.[1]) / 2 ** 20;

  // The compiler has seen few connections being opened, and threads that start on first use would count as growth.
  for (const calls of [CALLS / 8, CALLS / 4, CALLS / 2]) {
    await rig.saturate(slow, options.roundSeconds, calls, JOIN_MILLIS);
  }

  await rig.profiled("waiting", memgate, async () => {
    const before = applicationThreads(memgate.pid);
    let errors = 0;
    let succeeded = 0;
    const during = await peakDuring(
      () => applicationThreads(memgate.pid),
      async () => {
        const outcome = await rig.saturate(slow, 3 * options.roundSeconds, CALLS, JOIN_MILLIS);
        errors = errorCount(outcome);
        succeeded = outcome.succeeded;
      },
    );

    report.judge(
      `${figure(CALLS)} calls waiting ${DELAY_MILLIS} ms: errors`,
      `${figure(errors)} of ${figure(errors + succeeded)}, in a ${figure(heap)} MB heap`,
      `0, in ${HEAP_MEGABYTES} MB`,
      errors === 0 && heap <= HEAP_MEGABYTES,
    );
    report.judge("Threads before and during", `${before} and ${during}`, "no growth", during <= before);
    report.note("Most calls at the upstream at once", figure(held.most));
  });
}
