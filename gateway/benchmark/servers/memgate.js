import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { send, succeed } from "../load/http.js";
import { freePort, run, startServer } from "../processes.js";
import { Database } from "./database.js";

/** High enough never to refuse a call, while every limit is still counted. */
export const RAISED_LIMIT = 1_000_000_000;

export const WORDS_ALONE = { MEMGATE_LOCAL_SEARCH_BY_MEANING: "false" };

/** The packaged jar with its embedded database. */
export class Memgate {
  port = 0;
  pid = 0;
  stop = async () => {};
  #adminToken = randomBytes(24).toString("hex");
  #metricsToken = randomBytes(24).toString("hex");
  #options;
  #variables;

  /**
   * @param {string} home
   * @param {{ usual: number, slow: number }} upstreamPorts
   * @param {import("../options.js").Options} options
   */
  constructor(home, upstreamPorts, options) {
    this.log = `${home}.log`;
    this.database = new Database(home);
    this.#options = options;
    this.#variables = {
      MEMGATE_UPSTREAM_URL: `http://127.0.0.1:${upstreamPorts.usual}`,
      MEMGATE_UPSTREAM_KEY: "usual-key",
      MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE: `${RAISED_LIMIT}`,
      MEMGATE_UPSTREAMS_SLOW_URL: `http://127.0.0.1:${upstreamPorts.slow}`,
      MEMGATE_UPSTREAMS_SLOW_KEY: "slow-key",
      MEMGATE_UPSTREAMS_SLOW_REQUESTS_PER_MINUTE: `${RAISED_LIMIT}`,
      // An earlier release may not know these, and would refuse to start.
      ...(options.jar !== options.before && {
        MEMGATE_LIMIT_CHANGES_PER_MINUTE: `${RAISED_LIMIT}`,
        MEMGATE_LIMIT_API_CALLS_PER_MINUTE: `${RAISED_LIMIT}`,
      }),
      ...options.settings,
      MEMGATE_HOME: home,
      MEMGATE_ADMIN_TOKEN: this.#adminToken,
      MEMGATE_METRICS_TOKEN: this.#metricsToken,
    };
  }

  /** @param {string[]} [furtherFlags] */
  async start(furtherFlags = []) {
    const { jvmFlags, jfrDirectory, jar } = this.#options;
    // Without these, a profile charges inlined code to the nearest safepoint.
    const profiling = jfrDirectory ? ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"] : [];
    const stackDepth = jfrDirectory ? ["-XX:FlightRecorderOptions=stackdepth=512"] : [];
    this.port = await freePort();
    const server = startServer(
      "java",
      [...jvmFlags, ...profiling, ...stackDepth, ...furtherFlags, "-jar", jar],
      this.log,
      {
        ...this.#variables,
        SERVER_PORT: `${this.port}`,
      },
    );
    this.pid = server.pid;
    this.stop = server.stop;
    const health = { method: "GET", path: "/v3/health", token: "", body: "" };
    await server.answers(async () => (await send(this.port, health)).status === 200);
  }

  /** @param {Record<string, string>} settings */
  async restartWith(settings) {
    await this.stop();
    Object.assign(this.#variables, settings);
    await this.start();
  }

  async checkMeaningWasUsed() {
    const skipped = await this.metric("memgate_local_meaning_skipped_total");
    if (skipped > 0 || readFileSync(this.log, "utf8").includes("searched by words alone"))
      throw new Error("Some searches did without the model.");
  }

  /**
   * @param {string} name
   * @param {string} store
   */
  async addTeam(name, store) {
    const keys = ["recallPerMinute", "recallBurst", "teamRecallPerMinute", "writeMegabytesPerDay", "backlog"];
    const body = JSON.stringify({
      policy: { store, limits: Object.fromEntries(keys.map((key) => [key, RAISED_LIMIT])) },
    });
    await succeed(this.port, { method: "PUT", path: `/api/teams/${name}`, token: this.#adminToken, body });
  }

  /**
   * The sum of a metric's series.
   * @param {string} name
   * @param {string} [label] Only the series that have this, as in `team="a"`.
   */
  async metric(name, label = "") {
    const text = await succeed(this.port, { method: "GET", path: "/metrics", token: this.#metricsToken, body: "" });
    return text
      .split("\n")
      .filter((line) => line.split(/[{ ]/)[0] === name && line.includes(label))
      .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(" "))), 0);
  }

  /** @param {string[]} command */
  jcmd(...command) {
    return run("jcmd", [`${this.pid}`, ...command]);
  }

  /** @param {string} path */
  admin(path) {
    return succeed(this.port, { method: "GET", path, token: this.#adminToken, body: "" });
  }

  /**
   * The events of an export.
   * @param {number} after
   * @returns {AsyncGenerator<Record<string, unknown>>}
   */
  async *auditEvents(after) {
    const headers = { authorization: `Bearer ${this.#adminToken}` };
    const path = `/api/audit/export?cursor=${after}`;
    const [reply] = await once(get({ host: "127.0.0.1", port: this.port, path, headers, agent: false }), "response");
    if (reply.statusCode !== 200) throw new Error(`${path} answered ${reply.statusCode}`);
    for await (const line of createInterface(reply)) if (line.startsWith('{"type":"event"')) yield JSON.parse(line);
  }

  untilSealed() {
    return this.database.untilNoRow("the audit to be sealed", "SELECT FROM audit_inbox");
  }

  untilDelivered() {
    return this.database.untilNoRow("the outbox to empty", "SELECT FROM outbox WHERE dead_reason IS NULL");
  }

  /** Until writes have left no work behind that would slow the next measurement. */
  async untilProcessed() {
    await this.untilDelivered();
    await this.database.untilNoRow("the receipts", "SELECT FROM part WHERE next_check_at IS NOT NULL");
    const dead = await this.database.number("SELECT count(*) FROM outbox");
    if (dead > 0) throw new Error(`${dead} writes became dead letters.`);
  }
}
