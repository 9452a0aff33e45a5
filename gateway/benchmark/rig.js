import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { memgateContestant, plainContestant } from "./contestants.js";
import { closedLoop, CONNECTIONS } from "./load/closed-loop.js";
import { populate } from "./population.js";
import { stopEverything } from "./processes.js";
import { progress, Report } from "./report.js";
import { startIntake } from "./servers/intake.js";
import { Memgate } from "./servers/memgate.js";
import { startProxy, startUpstream } from "./servers/nginx.js";
import { startSlowUpstream } from "./servers/slow-upstream.js";
import { startSpringCloudGateway } from "./servers/spring-cloud-gateway.js";
import { figure } from "./statistics.js";

export const USUAL_TEAMS = 10;

/** @typedef {import("./contestants.js").Contestant} Contestant */

/**
 * @template T
 * @param {() => Promise<T>} make
 */
function onFirstUse(make) {
  /** @type {Promise<T> | undefined} */
  let made;
  return () => (made ??= make());
}

/** The servers that scenarios share. Each is started when one first needs it, and warmed up once. */
export class Rig {
  report = new Report();
  /** @type {Memgate[]} */
  #gateways = [];
  /** @type {Set<Contestant>} */
  #warm = new Set();

  /**
   * @param {string} directory
   * @param {import("./options.js").Options} options
   */
  constructor(directory, options) {
    this.directory = directory;
    this.options = options;
  }

  #upstream = onFirstUse(async () => startUpstream(this.directory, await startIntake()));

  slowUpstream = onFirstUse(startSlowUpstream);

  usual = onFirstUse(() => this.install("usual", USUAL_TEAMS));

  direct = onFirstUse(async () => this.#plain("upstream directly", await this.#upstream()));

  nginx = onFirstUse(async () => this.#plain("nginx", await startProxy(this.directory, (await this.#upstream()).port)));

  springCloudGateway = onFirstUse(async () => {
    const server = await startSpringCloudGateway(this.directory, (await this.#upstream()).port, this.options.jvmFlags);
    return this.warmedUp(await this.#plain("Spring Cloud Gateway", server));
  });

  /**
   * @param {string} name
   * @param {{ port: number, pid: number }} server
   */
  async #plain(name, server) {
    return plainContestant(this.report, name, server, (await this.usual()).population.readers);
  }

  /**
   * @param {string} name
   * @param {import("./options.js").Options} options
   */
  async #start(name, options) {
    const ports = { usual: (await this.#upstream()).port, slow: (await this.slowUpstream()).port };
    const memgate = new Memgate(join(this.directory, name), ports, options);
    this.#gateways.push(memgate);
    await memgate.start();
    return memgate;
  }

  /**
   * A gateway of its own, with one team whose pools are local.
   * @param {string} name
   * @param {{ jar?: string, settings?: Record<string, string> }} [changes]
   */
  async local(name, { jar = this.options.jar, settings = {} } = {}) {
    progress(`Starting Memgate for ${name}`);
    const memgate = await this.#start(name, {
      ...this.options,
      jar,
      settings: { ...this.options.settings, ...settings },
    });
    return { memgate, writers: (await populate(memgate, 1, "local")).writers };
  }

  /**
   * A gateway with a database of its own.
   * @param {string} name
   * @param {number} teams
   */
  async install(name, teams) {
    progress(`Starting Memgate with ${teams} teams`);
    const memgate = await this.#start(name, this.options);
    if (name === "usual" && this.options.scenarios.includes("captures")) await makeRoomForPgbench(memgate);
    const population = await populate(memgate, teams, "default");
    return { memgate, population, contestant: await memgateContestant(this.report, memgate, population.readers) };
  }

  /**
   * @param {Contestant} contestant
   * @param {number} seconds
   */
  saturate(contestant, seconds, connections = CONNECTIONS, joinMillis = 0) {
    return contestant.measure((port, workload) =>
      closedLoop(this.directory, port, workload, seconds, connections, joinMillis),
    );
  }

  /** @param {Contestant} contestant */
  async warmedUp(contestant) {
    if (!this.#warm.has(contestant)) {
      progress(`Warming up ${contestant.name}`);
      const { warmUpSeconds } = this.options;
      // Gently at first, since a cold JVM would miss deadlines at full load.
      await this.saturate(contestant, warmUpSeconds * 0.1, 4);
      await this.saturate(contestant, warmUpSeconds * 0.8);
      const last = await this.saturate(contestant, warmUpSeconds * 0.1);
      progress(`${contestant.name} has reached ${figure(last.perSecond)} recalls/s`);
      this.#warm.add(contestant);
    }
    return contestant;
  }

  /**
   * Runs a scenario's measured phase, under JFR if that was asked for.
   * @template T
   * @param {string} name
   * @param {Memgate} memgate
   * @param {() => Promise<T>} phase
   */
  async profiled(name, memgate, phase) {
    const { jfrDirectory } = this.options;
    progress(`Measuring ${name}`);
    if (jfrDirectory === undefined) return phase();
    mkdirSync(jfrDirectory, { recursive: true });
    await memgate.jcmd("JFR.start", `name=${name}`, "settings=profile");
    const result = await phase();
    await memgate.jcmd("JFR.stop", `name=${name}`, `filename="${join(jfrDirectory, `${name}.jfr`)}"`);
    return result;
  }

  async stop() {
    await stopEverything();
    for (const { database } of this.#gateways) await database.stopIfLeft();
  }
}

/**
 * The embedded server admits little more than the gateway's own pool, and takes a new limit only when it starts.
 * @param {Memgate} memgate
 */
async function makeRoomForPgbench(memgate) {
  const limit = await memgate.database.number("SHOW max_connections");
  await memgate.database.sql(`ALTER SYSTEM SET max_connections = ${limit + CONNECTIONS}`);
  await memgate.stop();
  await memgate.start();
}
