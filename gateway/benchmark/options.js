import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

/** A heap of 512 MB, and otherwise as in the Dockerfile. */
const JVM_FLAGS = [
  "-Xmx512m -XX:+UseG1GC -XX:GCTimeRatio=4 -XX:MinHeapFreeRatio=20 -XX:TrimNativeHeapInterval=5000",
  "-XX:-G1UseAdaptiveIHOP -XX:+UseTransparentHugePages",
].join(" ");

const PACES = {
  full: {
    warmUpSeconds: 120,
    rounds: 5,
    roundSeconds: 5,
    soakSeconds: 600,
    largeChunks: 100_000,
    auditEvents: 1_000_000,
  },
  quick: {
    warmUpSeconds: 30,
    rounds: 3,
    roundSeconds: 3,
    soakSeconds: 120,
    largeChunks: 100_000,
    auditEvents: 1_000_000,
  },
  smoke: { warmUpSeconds: 2, rounds: 1, roundSeconds: 1, soakSeconds: 10, largeChunks: 2_000, auditEvents: 20_000 },
};

/** @param {string[]} scenarios */
export const usage = (scenarios) => `Usage: gateway/benchmark/run [option…] [scenario…]

Scenarios: ${scenarios.join(", ")}. With none named, all but the soak; "all" adds it.

  --jar FILE         The jar to measure, by default gateway/target/memgate.jar
  --before FILE      An earlier jar to compare relevance with, in place of search by words alone
  --quick            Fewer and shorter rounds, for tuning
  --smoke            Only shows that the scenarios work; the figures mean nothing
  --warm-up SECONDS  How long each JVM is loaded before it is measured
  --alone            Leaves out nginx and Spring Cloud Gateway
  --jfr DIRECTORY    Records Memgate's measured phases, as SCENARIO.jfr
  --jvm="FLAGS"      Flags for every JVM, in place of ${JVM_FLAGS}
  --set NAME=VALUE   One of Memgate's settings; can be repeated
  --keep             Keeps the temporary directory, with the logs`;

/** @typedef {ReturnType<typeof readOptions>} Options */

/**
 * @param {string[]} args
 * @param {string[]} known The scenarios, in the order in which they run.
 */
export function readOptions(args, known) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      jar: { type: "string" },
      before: { type: "string" },
      quick: { type: "boolean" },
      smoke: { type: "boolean" },
      "warm-up": { type: "string" },
      alone: { type: "boolean" },
      jfr: { type: "string" },
      jvm: { type: "string" },
      set: { type: "string", multiple: true },
      keep: { type: "boolean" },
    },
  });
  const unknown = positionals.find((name) => name !== "all" && !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no scenario "${unknown}".`);

  const jar = resolve(values.jar ?? fileURLToPath(new URL("../target/memgate.jar", import.meta.url)));
  if (!existsSync(jar)) throw new Error(`${jar} is missing. Build it with ./mvnw package -DskipTests, or give --jar.`);

  const pace = PACES[values.smoke ? "smoke" : values.quick ? "quick" : "full"];
  const warmUpSeconds = Number(values["warm-up"] ?? pace.warmUpSeconds);
  if (!(warmUpSeconds > 0 && Number.isFinite(warmUpSeconds))) throw new Error("--warm-up takes a number of seconds.");

  return {
    ...pace,
    warmUpSeconds,
    scenarios: known.filter((name) =>
      positionals.length === 0 ? name !== "soak" : positionals.includes(name) || positionals.includes("all"),
    ),
    jar,
    before: values.before === undefined ? undefined : resolve(values.before),
    alone: values.alone ?? false,
    keep: values.keep ?? false,
    jfrDirectory: values.jfr === undefined ? undefined : resolve(values.jfr),
    jvmFlags: (values.jvm ?? JVM_FLAGS).split(/\s+/).filter(Boolean),
    settings: Object.fromEntries((values.set ?? []).map(readSetting)),
  };
}

/** @param {string} text */
function readSetting(text) {
  const match = /^(MEMGATE_\w+)=(.*)$/.exec(text);
  if (!match) throw new Error("--set takes MEMGATE_NAME=VALUE.");
  if (/_(URL|HOME)$/.test(match[1]))
    throw new Error(`The benchmark chooses ${match[1]}, so that it touches nothing real.`);
  return /** @type {[string, string]} */ ([match[1], match[2]]);
}
