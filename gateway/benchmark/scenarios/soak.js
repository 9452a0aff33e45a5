import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { audited } from "../checks.js";
import { memgateContestant } from "../contestants.js";
import { openLoop } from "../load/open-loop.js";
import { captures } from "../load/workloads.js";
import { progress } from "../report.js";
import { figure, median } from "../statistics.js";
import { descriptors } from "../usage.js";

const RECALLS_PER_SECOND = 500;
const CAPTURES_PER_SECOND = 50;
const STRETCHES = 10;
const FLAT_WITHIN_PERCENT = 5;
/** Netty takes direct memory in chunks of 4 MB, so one or two more are no trend. */
const DIRECT_SLACK_MEGABYTES = 8;
/** The gateway looks every 20 s for upstream connections that have been idle for 20 s. */
const IDLE_SECONDS = 45;
const WATCHFUL_FLAGS = [
  "-XX:NativeMemoryTracking=summary",
  "-Dio.netty.leakDetection.level=simple",
  "-Dio.netty.leakDetection.samplingInterval=16",
];

/** @typedef {import("../servers/memgate.js").Memgate} Memgate */

/** @param {import("../rig.js").Rig} rig */
export async function soak(rig) {
  const { report, options } = rig;
  const { memgate, population } = await rig.usual();
  await memgate.stop();
  await memgate.start(WATCHFUL_FLAGS);
  const writes = captures(population.writers);
  const seconds = options.soakSeconds / STRETCHES;
  const capture = () =>
    audited(report, memgate, writes.action, () => openLoop(memgate.port, writes, CAPTURES_PER_SECOND, seconds));

  // Captures first, or the compiler would have to redo the code that they share with recalls while under both loads.
  await capture();
  const reader = await rig.warmedUp(await memgateContestant(report, memgate, population.readers));

  const stretch = () =>
    Promise.all([
      reader.measure((port, workload) => openLoop(port, workload, RECALLS_PER_SECOND, seconds)),
      capture(),
    ]);

  await stretch();
  // The first use of jcmd opens a socket in the JVM for good, which is no leak.
  await memgate.jcmd("VM.version");
  const before = await atRest(memgate);
  const samples = await rig.profiled("soak", memgate, async () => {
    const taken = [];
    while (taken.length < STRETCHES) {
      await stretch();
      const sample = await memoryInUse(memgate);
      taken.push(sample);
      progress(
        `Heap ${figure(sample.heap)} MB, direct ${figure(sample.direct)} MB, ${descriptors(memgate.pid).sockets} sockets`,
      );
    }
    return taken;
  });
  const after = await atRest(memgate);

  // Netty reports a leak when it next allocates after the collector has found the buffer.
  await memgate.jcmd("GC.run");
  await rig.saturate(reader, 1);
  const leaks = readFileSync(memgate.log, "utf8").match(/LEAK:/g)?.length ?? 0;

  const heap = samples.map((sample) => sample.heap);
  const direct = samples.map((sample) => sample.direct);
  const list = (/** @type {number[]} */ values) => values.map((value) => figure(value)).join(" ");
  report.note(
    "Soak",
    `${options.soakSeconds} s of ${RECALLS_PER_SECOND} recalls/s and ${CAPTURES_PER_SECOND} captures/s`,
  );
  report.judge(
    "Heap after GC, MB",
    list(heap),
    `within ${FLAT_WITHIN_PERCENT}%`,
    growth(heap) <= (heap[0] * FLAT_WITHIN_PERCENT) / 100,
  );
  report.judge(
    "Direct memory, MB",
    list(direct),
    `within ${DIRECT_SLACK_MEGABYTES} MB`,
    growth(direct) <= DIRECT_SLACK_MEGABYTES,
  );
  report.judge("Netty leak reports", `${leaks}`, "0", leaks === 0);
  for (const [what, count] of Object.entries(after)) {
    report.judge(`${what} at rest`, `${before[what]} before, ${count} after`, "no growth", count <= before[what]);
  }
}

/** @param {number[]} samples */
const growth = (samples) => median(samples.slice(-3)) - median(samples.slice(0, 3));

/** @param {Memgate} memgate */
async function memoryInUse(memgate) {
  // A histogram counts what is alive after a full collection.
  const heapBytes = /^Total\s+\d+\s+(\d+)/m.exec(await memgate.jcmd("GC.class_histogram"))?.[1];
  // Native memory tracking files direct buffers under "Other", including those that the JVM's own meter does not see.
  const directKilobytes = /Other \(reserved=\d+KB, committed=(\d+)KB/.exec(
    await memgate.jcmd("VM.native_memory", "summary"),
  )?.[1];
  return { heap: Number(heapBytes) / 2 ** 20, direct: Number(directKilobytes) / 1024 };
}

/**
 * The least of several readings, since background jobs come and go.
 * @param {Memgate} memgate
 * @returns {Promise<Record<string, number>>}
 */
async function atRest(memgate) {
  progress("Letting idle connections close");
  await memgate.untilProcessed();
  await sleep(IDLE_SECONDS * 1000);
  const readings = [];
  while (readings.length < 5) {
    await sleep(300);
    readings.push({ ...descriptors(memgate.pid), acquired: await memgate.metric("r2dbc_pool_acquired_connections") });
  }
  return {
    Sockets: Math.min(...readings.map(({ sockets }) => sockets)),
    "File descriptors": Math.min(...readings.map(({ all }) => all)),
    "Database connections in use": Math.min(...readings.map(({ acquired }) => acquired)),
  };
}
