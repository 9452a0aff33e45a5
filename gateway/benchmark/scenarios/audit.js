import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { companyEvents, FAVOURITES_PER_TEAM, TEAMS } from "../load/audit-events.js";
import { succeed } from "../load/http.js";
import { times } from "../population.js";
import { progress } from "../report.js";
import { figure, median } from "../statistics.js";

const MOST_BYTES = 200;
const CALLS_PER_SECOND = 18;
const EVENTS_AT_ONCE = 20_000;
const RUNS = 20;
/** The index is merged every 2 s. */
const MERGING_MILLIS = 3000;

/** @typedef {import("../servers/memgate.js").Memgate} Memgate */

/** @param {import("../rig.js").Rig} rig */
export async function audit(rig) {
  const { report, options } = rig;
  const { memgate: busy, contestant } = await rig.usual();
  await rig.warmedUp(contestant);
  /** @type {object[]} */
  const recalls = [];
  for await (const event of busy.auditEvents(0)) {
    const { action } = event;
    for (const field of ["type", "seq", "id", "time", "requestId", "hash"]) delete event[field];
    if (action === "memory.search" && recalls.length < options.auditEvents / 10) recalls.push(event);
  }

  /** @param {string} measure @param {Memgate} memgate */
  async function judgeSize(measure, memgate) {
    const { events, bytes, beforeCompacting } = await diskUse(memgate);
    const result = `${figure(bytes)}, or ${figure(beforeCompacting)} with free space; ${figure(events)} events`;
    report.judge(`Audit bytes ${measure}`, result, `≤ ${MOST_BYTES}`, bytes <= MOST_BYTES);
  }
  await judgeSize("for a recall, at full load", busy);

  const secret = randomBytes(32).toString("hex");
  const quiet = await rig.local("audit-recalls", { settings: { MEMGATE_SECRET: secret } });
  await feed(quiet.memgate, secret, recalls.length, (index) => recalls[index]);
  await judgeSize(`for a recall, at ${CALLS_PER_SECOND} a second`, quiet.memgate);
  await quiet.memgate.stop();

  const { memgate, writers } = await rig.local("audit-company", { settings: { MEMGATE_SECRET: secret } });
  const documents = await addDocuments(memgate, writers[0]);
  const start = await feed(memgate, secret, options.auditEvents, companyEvents(documents));
  await memgate.database.sql(
    `UPDATE document SET created_at = '${new Date(start + 60_000).toISOString()}'; VACUUM ANALYZE`,
  );
  await rig.profiled("audit", memgate, () => timeQuestions(report, memgate, documents, start));
  await judgeSize("for an event of a company's mix", memgate);
  await memgate.stop();
}

/**
 * Commits events as a quiet gateway would have over the last hours: each in a row of its own, at random moments.
 * Gives the time of the first.
 * @param {Memgate} memgate
 * @param {string} secret
 * @param {number} count
 * @param {(index: number) => object} fieldsOf
 */
async function feed(memgate, secret, count, fieldsOf) {
  progress(`Sealing ${figure(count)} events`);
  const hmac = (/** @type {string | Buffer} */ key, /** @type {string} */ text) =>
    createHmac("sha256", key).update(text).digest();
  const inboxKey = hmac(hmac("memgate", secret), "audit-inbox\u0001");
  const start = Date.now() - (count / CALLS_PER_SECOND) * 1050;
  let millis = start;
  for (let first = 0; first < count; first += EVENTS_AT_ONCE) {
    const rows = times(Math.min(EVENTS_AT_ONCE, count - first), (index) => {
      millis -= (Math.log(1 - Math.random()) * 1000) / CALLS_PER_SECOND;
      const micros = `${1 + Math.floor((millis % 1) * 999)}`.padStart(3, "0");
      const time = new Date(millis).toISOString().replace("Z", `${micros}Z`);
      const body = JSON.stringify({ id: randomUUID(), time, requestId: randomUUID(), ...fieldsOf(first + index) });
      return `${body}\t${hmac(inboxKey, body).toString("hex")}\n`;
    });
    await memgate.untilSealed();
    await memgate.database.sql(`VACUUM audit_inbox;\nCOPY audit_inbox (body, tag) FROM STDIN;\n${rows.join("")}\\.\n`);
  }
  await memgate.untilSealed();
  await sleep(MERGING_MILLIS);
  return start;
}

/**
 * The bytes for each event in all the audit's tables and indexes. The inbox is left out, since it is empty.
 * @param {Memgate} memgate
 */
async function diskUse({ database }) {
  const tables = "FROM pg_class WHERE relkind = 'r' AND relname LIKE 'audit\\_%' AND relname <> 'audit_inbox'";
  const size = () => database.number(`SELECT sum(pg_total_relation_size(oid)) ${tables}`);
  await sleep(MERGING_MILLIS);
  const events = await database.number("SELECT max(last_seq) FROM audit_segment");
  const beforeCompacting = (await size()) / events;
  await database.sql(`SELECT 'VACUUM FULL ' || relname ${tables} \\gexec`);
  return { events, beforeCompacting, bytes: (await size()) / events };
}

/**
 * Only a document in the ledger has an exposure list.
 * @param {Memgate} memgate
 * @param {import("../load/workloads.js").Route} writer
 */
async function addDocuments(memgate, { token, tag }) {
  const ids = [];
  for (let n = 0; n < FAVOURITES_PER_TEAM + RUNS; n++) {
    const body = JSON.stringify({ containerTag: tag, content: `Note ${n}` });
    ids.push(JSON.parse(await succeed(memgate.port, { path: "/v3/documents", token, body })).id);
  }
  const sideId = await memgate.database.number("SELECT side_id FROM document LIMIT 1");
  return { sideId, favourites: ids.slice(0, FAVOURITES_PER_TEAM), older: ids.slice(FAVOURITES_PER_TEAM) };
}

/**
 * Each run asks about another team, member or document. The first rounds only warm up.
 * @param {import("../report.js").Report} report
 * @param {Memgate} memgate
 * @param {{ older: string[], favourites: string[] }} documents
 * @param {number} start
 */
async function timeQuestions(report, memgate, { older, favourites }, start) {
  const at = (/** @type {number} */ minutes) => new Date(start + minutes * 60_000).toISOString();
  const search = "/api/audit/events?";
  /** @type {Record<string, (run: number) => string>} */
  const questions = {
    "Search with no filter": () => search,
    "Search by outcome ok": () => `${search}outcome=ok`,
    "Search by team": (run) => `${search}team=team-${run % TEAMS}`,
    "Search by team, in ten early minutes": (run) => `${search}team=team-${run % TEAMS}&since=${at(0)}&until=${at(10)}`,
    "Search by member": (run) => `${search}member=member-${run}`,
    "Search by machine and CLI": (run) => `${search}cli=codex&machine=machine-${100 + run}`,
    "Search by member and outcome": (run) => `${search}outcome=rate_limited&member=member-${200 + run}`,
    "Search by an older document": (run) => `${search}document=${older[run % RUNS]}`,
    "Search by a machine never seen": (run) => `${search}machine=unknown-${run}`,
    "Search by a team and a CLI that never meet": (run) => `${search}cli=cursor&team=team-${(run * 2 + 1) % TEAMS}`,
    "Exposure of an older document": (run) => `/api/documents/${older[run % RUNS]}/exposure`,
    "Exposure of a favourite": (run) => `/api/documents/${favourites[run % FAVOURITES_PER_TEAM]}/exposure`,
  };
  for (const round of [0, 1, 2]) {
    for (const [name, pathOf] of Object.entries(questions)) {
      const millis = [];
      let items = 0;
      for (let run = round * RUNS; run < (round + 1) * RUNS; run++) {
        const began = performance.now();
        const reply = await memgate.admin(pathOf(run));
        millis.push(performance.now() - began);
        const { events, certain } = JSON.parse(reply);
        items += (events ?? certain).length;
      }
      const result = `${figure(median(millis), 1)}, at most ${figure(Math.max(...millis))}; ${figure(items / RUNS)} items`;
      if (round === 2) report.note(`${name}, ms`, result);
    }
  }
}
