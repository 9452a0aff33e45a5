import { cpus, availableParallelism, release, totalmem } from "node:os";
import { run } from "./processes.js";
import { figure } from "./statistics.js";

/** @param {string} text */
export const progress = (text) => console.error(`[${figure(process.uptime()).padStart(5)} s] ${text}`);

/** Collects the measures, and the faults that make a run worthless. */
export class Report {
  /** @type {string[][]} */
  #rows = [];
  /** @type {string[]} */
  faults = [];

  /**
   * @param {string} measure
   * @param {string} result
   */
  note(measure, result) {
    this.#rows.push([measure, result, "", ""]);
  }

  /**
   * @param {string} measure
   * @param {string} result
   * @param {string} target
   * @param {boolean} met
   */
  judge(measure, result, target, met) {
    this.#rows.push([measure, result, target, met ? "met" : "MISSED"]);
  }

  /** @param {string} text */
  fault(text) {
    progress(`FAULT: ${text}`);
    this.faults.push(text);
  }

  /** As Markdown that also reads well in a terminal. */
  toString() {
    const head = ["Measure", "Result", "Target", "Verdict"];
    const widths = head.map((_, column) => Math.max(...[head, ...this.#rows].map((row) => row[column].length)));
    const table = [head, widths.map((width) => "-".repeat(width)), ...this.#rows].map(
      (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`,
    );
    const faults = this.faults.map((fault) => `FAULT: ${fault}`);
    return [
      ...table,
      "",
      ...(faults.length > 0 ? faults : ["No unexpected error, and one audit event for each call."]),
    ].join("\n");
  }
}

/**
 * @param {import("./options.js").Options} options
 * @param {string} directory
 */
export async function conditions(options, directory) {
  const java = await run("java", [...options.jvmFlags, "-Xlog:gc", "-version"]);
  const settings = Object.entries(options.settings).map(([name, value]) => `${name}=${value}`);
  return [
    `Machine: ${availableParallelism()} × ${cpus()[0].model}, ${figure(totalmem() / 2 ** 30)} GB, Linux ${release()}`,
    `Data on: ${(await run("df", ["--output=fstype", directory])).split("\n").at(-1)}`,
    `JVM: ${/^.*Runtime Environment.*$/m.exec(java)?.[0]}, ${/Using (.*)/.exec(java)?.[1]} collector`,
    `JVM flags: ${options.jvmFlags.join(" ")}${options.jfrDirectory ? ", and Memgate is being profiled" : ""}`,
    `Pace: ${options.warmUpSeconds} s of warm-up, ${options.rounds} rounds of ${options.roundSeconds} s`,
    ...(settings.length > 0 ? [`Settings: ${settings.join(" ")}`] : []),
  ].join("\n");
}
