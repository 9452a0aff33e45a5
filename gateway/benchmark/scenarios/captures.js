import { audited } from "../checks.js";
import { closedLoop, CONNECTIONS } from "../load/closed-loop.js";
import { commitsPerSecond } from "../load/commits.js";
import * as workloads from "../load/workloads.js";
import { progress } from "../report.js";
import { figure, interleave, median, medianAndRange } from "../statistics.js";

const MOST_ROUNDS = 3;
const SMALL_ROW_BYTES = 100;
const LARGE_ROW_BYTES = 4096;

/** @param {import("../rig.js").Rig} rig */
export async function captures(rig) {
  const { report, options, directory } = rig;
  const { memgate, population } = await rig.usual();
  const workload = workloads.captures(population.writers);
  const documents = () => memgate.database.number("SELECT count(*) FROM document");

  /**
   * @param {number} seconds
   * @param {number} connections
   */
  async function capture(seconds, connections) {
    const before = await documents();
    const outcome = await audited(report, memgate, workload.action, () =>
      closedLoop(directory, memgate.port, workload, seconds, connections),
    );
    const stored = (await documents()) - before;
    if (stored < outcome.succeeded)
      report.fault(`${outcome.succeeded} captures were acknowledged, and ${stored} stored`);
    return { ...outcome, backlog: await memgate.database.number("SELECT count(*) FROM outbox") };
  }

  progress("Warming up captures");
  await capture(options.warmUpSeconds * 0.1, 4);
  await capture(options.warmUpSeconds * 0.9, CONNECTIONS);
  await memgate.untilProcessed();

  /** @type {Awaited<ReturnType<typeof capture>>[]} */
  const rounds = [];
  const turns = [
    () => commitsPerSecond(directory, memgate.database, SMALL_ROW_BYTES, options.roundSeconds),
    () => commitsPerSecond(directory, memgate.database, LARGE_ROW_BYTES, options.roundSeconds),
    async () => {
      const round = await capture(options.roundSeconds, CONNECTIONS);
      rounds.push(round);
      await memgate.untilProcessed();
      return round.perSecond;
    },
  ];
  const [small, large, ours] = await rig.profiled("captures", memgate, () =>
    interleave(turns, Math.min(MOST_ROUNDS, options.rounds), (turn) => turn()),
  );

  const cpu = median(rounds.map((round) => round.cpuPerCall));
  const databaseCpu = median(rounds.map((round) => round.databaseCpuPerCall));
  report.note("Commits/s, one 100-byte row", medianAndRange(small));
  report.note("Commits/s, one 4 KB row", medianAndRange(large));
  report.note(
    "Acknowledged captures/s",
    `${medianAndRange(ours)}; ${figure(cpu)} + ${figure(databaseCpu)} µs of CPU each`,
  );
  report.note(
    "Still in the outbox after a round, %",
    medianAndRange(rounds.map((r) => (100 * r.backlog) / r.succeeded)),
  );
  const ratio = median(ours) / median(large);
  report.note("Captures / commits of a 100-byte row", figure(median(ours) / median(small), 2));
  report.judge("Captures / commits of a 4 KB row", figure(ratio, 2), "≥ 0.3", ratio >= 0.3);
}
