import { Agent } from "node:http";
import { audited } from "../checks.js";
import { succeed } from "../load/http.js";
import { prose } from "../load/prose.js";
import { times } from "../population.js";
import { progress } from "../report.js";
import { WORDS_ALONE } from "../servers/memgate.js";
import { figure, interleave, percentile } from "../statistics.js";

/** Two such paragraphs are too long for one chunk, so each becomes a chunk. */
const WORDS_PER_CHUNK = 70;
const CHUNKS_PER_DOCUMENT = 100;
const SEARCHES_PER_ROUND_SECOND = 10;
const QUERY_WORDS = [4, 60];

/** @typedef {import("../servers/memgate.js").Memgate} Memgate */
/** @typedef {import("../load/workloads.js").Route & { chunks: number }} Pool */

/** @param {import("../rig.js").Rig} rig */
export async function local(rig) {
  const { report, options } = rig;
  const { memgate, writers } = await rig.local("local", { settings: WORDS_ALONE });
  const pools = [options.largeChunks / 10, options.largeChunks].map((chunks, index) => ({ ...writers[index], chunks }));
  progress("Filling the local pools");
  await fill(memgate, pools);
  await memgate.restartWith({ MEMGATE_LOCAL_SEARCH_BY_MEANING: "true" });

  const query = prose(2);
  /**
   * @param {number} words
   * @param {number} rounds
   */
  const measure = (words, rounds) =>
    interleave(pools, rounds, async (pool) => {
      const queries = times(SEARCHES_PER_ROUND_SECOND * options.roundSeconds, () => query(words));
      return (await audited(report, memgate, "memory.search", () => searchInTurn(memgate, pool, queries))).millis;
    });

  progress("Warming up local search");
  // Until the JVM has compiled the search, its compiler takes one of the cores.
  const warmAt = performance.now() + 1000 * options.warmUpSeconds;
  do for (const words of QUERY_WORDS) await measure(words, 1);
  while (performance.now() < warmAt);
  await rig.profiled("local", memgate, async () => {
    for (const words of QUERY_WORDS) {
      const [small, large] = (await measure(words, options.rounds)).map((rounds) => percentile(rounds.flat(), 95));
      const [smallName, largeName] = pools.map(
        ({ chunks }) => `Local p95, ${words} words, ${figure(chunks)} chunks, ms`,
      );
      report.note(smallName, figure(small, 1));
      report.judge(largeName, figure(large, 1), "≤ 80", large <= 80);
      report.judge(`Local p95, ${words} words, large / small`, figure(large / small, 1), "≤ 5", large <= 5 * small);
    }
  });
  await memgate.checkMeaningWasUsed();
  await memgate.stop();
}

/**
 * Through the API, so that the index is what the gateway itself would have built.
 * @param {Memgate} memgate
 * @param {Pool[]} pools
 */
async function fill(memgate, pools) {
  const text = prose(1);
  for (const { token, tag, chunks } of pools) {
    for (let written = 0; written < chunks; written += CHUNKS_PER_DOCUMENT) {
      const content = times(CHUNKS_PER_DOCUMENT, () => text(WORDS_PER_CHUNK)).join("\n\n");
      await succeed(memgate.port, {
        path: "/v3/documents",
        token,
        body: JSON.stringify({ containerTag: tag, content }),
      });
    }
  }
  await memgate.untilProcessed();
  // The model would need an hour for these chunks. A search compares every vector, so random ones cost it the same.
  await memgate.database.sql(`
    UPDATE local_vector SET
      signs = ('x' || encode(sha384(ctid::text::bytea), 'hex'))::bit(384),
      vector = (SELECT string_agg(sha512((ctid::text || n)::bytea), '') FROM generate_series(1, 6) n)`);
  // Autovacuum would otherwise do this in the middle of the measurement.
  await memgate.database.sql("VACUUM ANALYZE local_part, local_chunk, local_vector, local_term, local_side");
  const [found] = await memgate.database.sql("SELECT string_agg(chunks::text, ' ' ORDER BY chunks) FROM local_side");
  const wanted = pools.map(({ chunks }) => chunks).join(" ");
  if (found !== wanted) throw new Error(`The local pools hold ${found} chunks instead of ${wanted}.`);
}

/**
 * @param {Memgate} memgate
 * @param {Pool} pool
 * @param {string[]} queries
 */
async function searchInTurn(memgate, { token, tag }, queries) {
  const agent = new Agent({ keepAlive: true });
  const millis = [];
  for (const q of queries) {
    // The threshold applies last, so a zero costs the same and lets an empty answer count as a fault.
    const body = JSON.stringify({ containerTag: tag, q, limit: 5, threshold: 0 });
    const start = performance.now();
    const reply = await succeed(memgate.port, { path: "/v4/search", token, body }, agent);
    millis.push(performance.now() - start);
    if (JSON.parse(reply).results.length === 0) throw new Error(`The local store found nothing for "${q}".`);
  }
  agent.destroy();
  return { succeeded: millis.length, errors: {}, millis };
}
