import { audited } from "../checks.js";
import { openLoop } from "../load/open-loop.js";
import { captures } from "../load/workloads.js";
import { figure } from "../statistics.js";

const TIMES_CAPACITY = [1.5, 3];
const LEAST_SHARE = 0.85;
const CAPTURES_PER_SECOND = 20;
const HOOK_MILLIS = 3000;
const BUSY = "503 busy";

/** @param {import("../rig.js").Rig} rig */
export async function overload(rig) {
  const { report, options } = rig;
  const { memgate, population, contestant } = await rig.usual();
  await rig.warmedUp(contestant);
  const writes = captures(population.writers);
  const seconds = 4 * options.roundSeconds;
  const capture = () =>
    audited(report, memgate, writes.action, () => openLoop(memgate.port, writes, CAPTURES_PER_SECOND, seconds));
  // The compiler has yet to see a capture if this scenario runs alone.
  await capture();
  await memgate.untilProcessed();
  const capacity = await capacityOf(rig, contestant);
  /**
   * @param {number} perSecond
   * @param {number} duration
   */
  const recall = (perSecond, duration) =>
    contestant.measure(async (port, workload) => expectingBusy(await openLoop(port, workload, perSecond, duration)));
  // Nor has it seen a refusal.
  await recall(Math.round(2 * capacity), 2 * options.roundSeconds);

  for (const times of TIMES_CAPACITY) {
    const offered = Math.round(times * capacity);
    const [recalls, captured] = await rig.profiled(`overload-${times}`, memgate, () =>
      Promise.all([recall(offered, seconds), capture()]),
    );
    await memgate.untilProcessed();

    // Those answered after the last was sent would otherwise count as extra capacity.
    const answered = recalls.succeeded / recalls.seconds;
    report.note(
      `Offered ${figure(offered)} recalls/s, ${times} times the capacity`,
      `${figure(answered)}/s answered, ${figure(recalls.busy / recalls.seconds)}/s refused as busy`,
    );
    report.judge(
      "Answered, as a share of the capacity",
      figure(answered / capacity, 2),
      `≥ ${LEAST_SHARE}`,
      answered / capacity >= LEAST_SHARE,
    );
    report.judge(
      "Longest wait for a recall's answer or refusal, ms",
      figure(recalls.longestMillis),
      `≤ ${figure(HOOK_MILLIS)}`,
      recalls.longestMillis <= HOOK_MILLIS,
    );
    report.note(
      "Furthest the load generator fell behind, ms",
      `${figure(recalls.behindMillis)}, which counts as waiting`,
    );
    report.note("Share of the cores that the load generator took", figure(recalls.shareOfCores, 2));
    report.judge(
      "Captures acknowledged meanwhile",
      `${captured.succeeded} of ${CAPTURES_PER_SECOND * seconds}, within ${figure(captured.longestMillis)} ms`,
      "all",
      captured.succeeded === CAPTURES_PER_SECOND * seconds,
    );
  }
}

/**
 * The best of several rounds. A low figure would flatter the gateway, and the first rounds after other work are slow,
 * while the compiler catches up.
 * @param {import("../rig.js").Rig} rig
 * @param {import("../contestants.js").Contestant} contestant
 */
async function capacityOf(rig, contestant) {
  let best = 0;
  for (let round = 0; round < 2 * rig.options.rounds; round++)
    best = Math.max(best, (await rig.saturate(contestant, rig.options.roundSeconds)).perSecond);
  return best;
}

/**
 * Any other failure remains a fault.
 * @template {import("../load/closed-loop.js").Outcome} O
 * @param {O} outcome
 */
function expectingBusy(outcome) {
  const { [BUSY]: busy = 0, ...errors } = outcome.errors;
  return { ...outcome, errors, busy };
}
