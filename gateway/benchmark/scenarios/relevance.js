import { succeed } from "../load/http.js";
import { MORE_UNRELATED, NOTES, PROMPTS, splicedNotes } from "../relevance/labelled-set.js";
import { progress } from "../report.js";
import { WORDS_ALONE } from "../servers/memgate.js";
import { figure } from "../statistics.js";

/** Plugins put up to this many hits into a prompt, if they reach this score. */
const SHOWN_HITS = 5;
const SHOWN_SCORE = 0.55;

/** @typedef {import("../servers/memgate.js").Memgate} Memgate */
/** @typedef {import("../load/workloads.js").Route} Route */
/** @typedef {import("../relevance/labelled-set.js").Prompt & { hits: { memory: string, similarity: number }[] }} Answer */

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** @param {boolean[]} outcomes */
const tally = (outcomes) => ({
  share: mean(outcomes.map(Number)),
  text: `${figure(100 * mean(outcomes.map(Number)))} % (${outcomes.filter(Boolean).length} of ${outcomes.length})`,
});

/** @param {Answer["hits"][number]} hit */
const isShown = (hit) => hit.similarity >= SHOWN_SCORE;

/** @param {Answer[]} answers */
const found = (answers) =>
  tally(answers.flatMap(({ relevant, hits }) => relevant.map((note) => hits.some((hit) => hit.memory === note))));

/** @param {Answer[]} answers */
const relevantShown = (answers) =>
  tally(answers.flatMap(({ relevant, hits }) => hits.filter((hit) => relevant.includes(hit.memory)).map(isShown)));

/** @param {Answer[]} answers */
const unrelatedAnswered = (answers) =>
  tally(answers.filter(({ kind }) => kind === "unrelated").map(({ hits }) => hits.some(isShown)));

/** @param {Answer[]} answers */
const hitsShown = (answers) =>
  mean(
    answers
      .filter(({ kind }) => kind !== "unrelated")
      .map(({ hits }) => Math.min(SHOWN_HITS, hits.filter(isShown).length)),
  );

/** @param {import("../rig.js").Rig} rig */
export async function relevance(rig) {
  const { report, options } = rig;
  const baseline = await rig.local("baseline", options.before ? { jar: options.before } : { settings: WORDS_ALONE });
  await save(baseline.memgate, baseline.writers[0], NOTES);
  const before = await ask(baseline.memgate, baseline.writers[0], PROMPTS);
  await baseline.memgate.stop();

  const { memgate, writers } = await rig.local("relevance");
  const pools = [NOTES, NOTES.filter((_, index) => index % 31 === 0), splicedNotes(options.largeChunks / 10)];
  progress("Saving and embedding the notes");
  for (const [index, notes] of pools.entries()) await save(memgate, writers[index], notes);
  await memgate.database.untilNoRow("the vectors", "SELECT FROM local_vector WHERE signs IS NULL");
  const now = await ask(memgate, writers[0], PROMPTS);
  for (const heldOut of [false, true]) {
    const [old, fresh] = [before, now].map((answers) => answers.filter((answer) => answer.heldOut === heldOut));
    compare(report, heldOut ? "Held out" : "Tuning", old, fresh);
  }

  const unrelated = [...PROMPTS.filter(({ kind }) => kind === "unrelated"), ...MORE_UNRELATED];
  for (const index of [1, 0, 2]) {
    const answers = await ask(memgate, writers[index], unrelated);
    for (const heldOut of [false, true]) {
      const half = answers.filter((answer) => answer.heldOut === heldOut);
      const { text, share } = unrelatedAnswered(half);
      const name = `${heldOut ? "Held out" : "Tuning"}: all unrelated answered, ${figure(pools[index].length)} notes`;
      report.judge(name, text, "≤ 10 %", share <= 0.1);
      for (const { text: prompt, hits } of half.filter(({ hits }) => hits.some(isShown)))
        progress(`${name}: "${prompt}" got ${figure(hits[0].similarity, 2)} for "${hits[0].memory}"`);
    }
  }
  await memgate.checkMeaningWasUsed();
  await memgate.stop();
}

/**
 * @param {import("../report.js").Report} report
 * @param {string} half
 * @param {Answer[]} before
 * @param {Answer[]} now
 */
function compare(report, half, before, now) {
  for (const kind of ["paraphrase", "task", "identifier", "language"]) {
    const [old, fresh] = [before, now].map((answers) => found(answers.filter((answer) => answer.kind === kind)));
    const [sign, met] = kind === "paraphrase" ? [">", fresh.share > old.share] : ["≥", fresh.share >= old.share];
    report.judge(`${half}: found among ten hits, ${kind}`, fresh.text, `${sign} ${old.text}`, met);
  }
  const [noise, shown] = [unrelatedAnswered(now), relevantShown(now)];
  report.judge(
    `${half}: unrelated answered`,
    `${noise.text}, was ${unrelatedAnswered(before).text}`,
    "≤ 10 %",
    noise.share <= 0.1,
  );
  report.judge(
    `${half}: relevant hits that reach ${SHOWN_SCORE}`,
    `${shown.text}, was ${relevantShown(before).text}`,
    "≥ 88 %",
    shown.share >= 0.88,
  );
  report.note(
    `${half}: hits shown for a related prompt`,
    `${figure(hitsShown(now), 1)}, was ${figure(hitsShown(before), 1)}`,
  );
}

/**
 * @param {Memgate} memgate
 * @param {Route} pool
 * @param {string[]} notes
 */
async function save(memgate, { token, tag }, notes) {
  for (const content of notes)
    await succeed(memgate.port, { path: "/v3/documents", token, body: JSON.stringify({ containerTag: tag, content }) });
  await memgate.untilProcessed();
}

/**
 * @param {Memgate} memgate
 * @param {Route} pool
 * @param {typeof PROMPTS} prompts
 */
async function ask(memgate, { token, tag }, prompts) {
  /** @type {Answer[]} */
  const answers = [];
  for (const prompt of prompts) {
    const body = JSON.stringify({ containerTag: tag, q: prompt.text, limit: 10, threshold: 0 });
    const reply = await succeed(memgate.port, { path: "/v4/search", token, body });
    answers.push({ ...prompt, hits: JSON.parse(reply).results });
  }
  return answers;
}
