import { openLoop } from "../load/open-loop.js";
import { figure, interleave, percentile, range } from "../statistics.js";

const PER_SECOND = 1000;
/** How many times Spring Cloud Gateway's added p99 Memgate may add. */
const MOST_TIMES = 4;

/** @param {import("../rig.js").Rig} rig */
export async function latency(rig) {
  const { report, options } = rig;
  const { memgate, contestant } = await rig.usual();
  const rivals = options.alone ? [] : [await rig.springCloudGateway()];
  const contestants = [await rig.direct(), ...rivals, await rig.warmedUp(contestant)];
  /** @param {import("../contestants.js").Contestant} next */
  const turn = async (next) =>
    (await next.measure((port, workload) => openLoop(port, workload, PER_SECOND, options.roundSeconds))).millis;

  // The load generator has a compiler to warm up too.
  await turn(contestants[0]);
  const [direct, ...proxies] = await rig.profiled("latency", memgate, () =>
    interleave(contestants, options.rounds, turn),
  );

  for (const percent of [50, 99]) {
    const baseline = percentile(direct.flat(), percent);
    report.note(`p${percent} at ${figure(PER_SECOND)}/s, upstream directly, ms`, figure(baseline, 2));
    // Over all calls, since a median of rounds would hide a stall that only some of them meet.
    const added = proxies.map((rounds) => percentile(rounds.flat(), percent) - baseline);
    proxies.forEach((rounds, index) => {
      const byRound = rounds.map((round) => percentile(round, percent) - baseline);
      const measure = `p${percent} added by ${contestants[index + 1].name}, ms`;
      report.note(measure, `${figure(added[index], 2)} (${range(byRound, 2)})`);
    });
    if (percent === 99 && !options.alone) {
      const times = added[1] / added[0];
      report.judge("Added p99, Memgate / Spring Cloud Gateway", figure(times, 1), `≤ ${MOST_TIMES}`, times <= MOST_TIMES);
    }
  }
}
