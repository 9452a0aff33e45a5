import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readOptions, usage } from "./options.js";
import { conditions, progress } from "./report.js";
import { Rig } from "./rig.js";
import { audit } from "./scenarios/audit.js";
import { captures } from "./scenarios/captures.js";
import { latency } from "./scenarios/latency.js";
import { local } from "./scenarios/local.js";
import { memory } from "./scenarios/memory.js";
import { overload } from "./scenarios/overload.js";
import { relevance } from "./scenarios/relevance.js";
import { restart } from "./scenarios/restart.js";
import { scale } from "./scenarios/scale.js";
import { soak } from "./scenarios/soak.js";
import { throughput } from "./scenarios/throughput.js";
import { waiting } from "./scenarios/waiting.js";
import { requireTools } from "./tools.js";

/**
 * In the order of running: those that fill the database or restart the gateway come last.
 * @type {Record<string, (rig: Rig) => Promise<void>>}
 */
const SCENARIOS = {
  throughput,
  latency,
  memory,
  scale,
  waiting,
  audit,
  captures,
  overload,
  local,
  relevance,
  restart,
  soak,
};

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

function optionsOrExit() {
  const args = process.argv.slice(2);
  const names = Object.keys(SCENARIOS);
  if (args.includes("--help")) {
    console.log(usage(names));
    process.exit(0);
  }
  try {
    const options = readOptions(args, names);
    requireTools(options.scenarios);
    return options;
  } catch (error) {
    console.error(`${messageOf(error)}\nSee --help.`);
    process.exit(2);
  }
}

/** @param {Rig} rig */
async function runScenarios(rig) {
  console.log(`${await conditions(rig.options, rig.directory)}\n`);
  for (const name of rig.options.scenarios) await SCENARIOS[name](rig);
}

/** @type {Promise<never>} */
const interruption = new Promise((_, reject) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => reject(new Error(`Stopped by ${signal}.`)));
  process.on("uncaughtException", reject);
});

const options = optionsOrExit();
const rig = new Rig(mkdtempSync(join(tmpdir(), "memgate-benchmark-")), options);
await Promise.race([runScenarios(rig), interruption]).catch((error) => rig.report.fault(messageOf(error)));
const table = rig.report.toString();
const failed = rig.report.faults.length > 0;
await rig.stop();

if (options.keep) progress(`The logs are in ${rig.directory}`);
else rmSync(rig.directory, { recursive: true });
progress("Done");
process.stdout.write(`\n${table}\n`, () => process.exit(failed ? 1 : 0));
