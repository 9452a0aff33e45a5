// The hooks as a host runs them, against a server that misbehaves on cue. RealHostsTest has the real gateway.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync, truncateSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { read, write } from "../../../main/resources/connect/files.js";
import { caller, VERSION } from "../../../main/resources/connect/gateway.js";
import { MAX_BYTES, Spool } from "../../../main/resources/connect/hooks/spool.js";
import { upkeep } from "../../../main/resources/connect/hooks/upkeep.js";
import { readJournal, withJournalLock, writeJournal } from "../../../main/resources/connect/journal.js";
import { laptopWith } from "./home.js";

const [OLD, NEW] = ["0", "1"].map((digit) => `sm_${digit.repeat(64)}`);
const block = (...facts) => `<memgate-context>\n${facts.map((fact) => `- ${fact}\n`).join("")}</memgate-context>\n`;

/** `answer` gives a status and a body, or nothing for a call that is left to hang. */
async function connected(t, answer, files = {}) {
  const calls = [];
  const server = http.createServer(async (request, response) => {
    const call = { path: request.url, headers: request.headers, body: JSON.parse((await text(request)) || "{}") };
    calls.push(call);
    const [status, body] = answer(call) ?? [];
    const isText = typeof body === "string";
    if (status) response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json" });
    if (status) response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const laptop = laptopWith(t, files, { origin: `http://127.0.0.1:${server.address().port}` });
  writeJournal(laptop, { ...readJournal(laptop), tokens: { "claude-code": OLD, codex: OLD, cursor: OLD } });

  const run = (name, words, input) =>
    new Promise((resolve, reject) => {
      const script = fileURLToPath(new URL(`../../../main/resources/connect/hooks/${name}.js`, import.meta.url));
      const options = { cwd: laptop.home, env: { HOME: laptop.home, PATH: process.env.PATH }, timeout: 20_000 };
      const done = (error, output, errors) =>
        error || errors ? reject(error ?? new Error(errors)) : resolve(JSON.parse(output));
      execFile(process.execPath, [script, ...words], options, done).stdin.end(input);
    });
  const hook = (cli, name, fields, ...words) =>
    run("hook", [cli, ...words], `\uFEFF${JSON.stringify({ hook_event_name: name, session_id: "s", ...fields })}\r\n`);
  return { laptop, calls, run, hook, spool: new Spool(laptop.home) };
}

function capture(spool, content, remote) {
  const turn = spool.turnOf("codex", "s");
  turn.add("user", content, remote);
  turn.close();
}

test("Cursor's events make a recall, which does not repeat the brief, and one capture of both sides", async (t) => {
  const blocks = { "/hooks/session": block("a"), "/hooks/recall": block("a", "b") };
  const { laptop, calls, hook } = await connected(t, ({ path }) => [200, blocks[path] ?? {}], { "repo/x": "" });
  const root = join(laptop.home, "repo");
  execFileSync("sh", ["-c", "git init -q && git remote add origin https://bot:secret@git.example/a/b.git"], {
    cwd: root,
  });
  const common = { conversation_id: "c", cursor_version: "3", workspace_roots: [root] };

  assert.deepEqual(await hook("cursor", "sessionStart", common), { additional_context: block("a") });
  assert.deepEqual(await hook("cursor", "beforeSubmitPrompt", { ...common, prompt: "問い" }), {
    continue: true,
    additional_context: block("b"),
  });
  assert.deepEqual(await hook("claude-code", "UserPromptSubmit", { ...common, prompt: "問い" }), {});
  await hook("cursor", "afterAgentResponse", { ...common, text: "答え" });

  const { captureId, ...sent } = calls[2].body;
  const turns = [
    { role: "user", content: "問い" },
    { role: "assistant", content: "答え" },
  ];
  assert.deepEqual(sent, { sessionId: "c", remote: "https://git.example/a/b.git", turns });
  assert.ok(captureId);
  assert.deepEqual(
    calls.map(({ headers }) => headers["user-agent"]),
    Array(3).fill(`memgate-hooks/${VERSION}`),
  );
});

test("a hook gives up on a gateway that hangs, and the capture is sent again under the same id", async (t) => {
  let isHanging = true;
  const { laptop, calls, hook, spool } = await connected(t, () => (isHanging ? undefined : [200, {}]));

  assert.deepEqual(await hook("codex", "Stop", { last_assistant_message: "Kept" }), {});
  const modes = [spool.folder, ...readdirSync(spool.folder).map((name) => join(spool.folder, name))].map(
    (path) => statSync(path).mode,
  );
  assert.deepEqual(
    modes.filter((mode) => mode & 0o077),
    [],
  );
  isHanging = false;
  await upkeep(laptop.home);

  assert.equal(calls.at(-1).body.turns[0].content, "Kept");
  assert.deepEqual(calls[0].body, calls.at(-1).body);
  assert.equal(spool.census().waiting, 0);
});

test("a hook says at the start of a session what is wrong, and is silent on input that it cannot use", async (t) => {
  const { hook, run } = await connected(t, () => [401, { code: "token_revoked" }], {
    ".codex/supermemory/recall.js": "",
  });

  assert.match(
    (await hook("codex", "SessionStart")).systemMessage,
    /token_revoked.*plugin has been installed.*doctor$/,
  );
  assert.deepEqual(await run("hook", ["codex"], "{"), {});
});

test("of the user's hook and a managed one, only the first has the session", async (t) => {
  const { calls, hook } = await connected(t, () => [200, ""]);

  await Promise.all([[], ["managed"]].map((words) => hook("codex", "UserPromptSubmit", { prompt: "Once" }, ...words)));

  assert.equal(calls.length, 1);
});

test("a token that may only recall keeps no captures", async (t) => {
  const { laptop, calls, hook, spool } = await connected(t, () => [200, ""]);
  writeJournal(laptop, { ...readJournal(laptop), recallOnly: ["codex"] });

  await hook("codex", "UserPromptSubmit", { prompt: "Asked" });
  await hook("codex", "Stop", { last_assistant_message: "Answered" });

  assert.deepEqual([calls.map(({ path }) => path), spool.census().waiting], [["/hooks/recall"], 0]);
});

test("a refusal for now holds back only that repository, and a final one holds back nothing", async (t) => {
  const statuses = { busy: 429, bad: 400 };
  const { laptop, calls, spool } = await connected(t, ({ body }) => [
    statuses[body.turns[0].content] ?? 200,
    { message: "No." },
  ]);
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  for (const [content, remote] of [
    ["busy", "one"],
    ["behind", "one"],
    ["bad", "other"],
    ["good", "other"],
  ]) {
    t.mock.timers.tick(1);
    capture(spool, content, remote);
  }

  assert.deepEqual([...(await spool.send(readJournal(laptop)))], [["codex", "No."]]);
  assert.deepEqual(
    calls.map(({ body }) => body.turns[0].content),
    ["busy", "bad", "good"],
  );
  assert.deepEqual(spool.census(), { waiting: 2, refused: 1, dropped: 0 });
});

test("a full spool loses its oldest capture and counts it, and a prompt with no answer is sent in the end", async (t) => {
  const { laptop, calls, spool } = await connected(t, () => [200, {}]);
  spool.turnOf("codex", "s").add("user", "Unanswered");
  await upkeep(laptop.home);
  assert.equal(calls.length, 0);
  write(join(spool.folder, "0.capture"), "");
  truncateSync(join(spool.folder, "0.capture"), MAX_BYTES);

  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 7 * 3600_000 });
  await upkeep(laptop.home);

  assert.deepEqual(
    calls.map(({ body }) => body.turns[0].content),
    ["Unanswered"],
  );
  assert.deepEqual(spool.census(), { waiting: 0, refused: 0, dropped: 1 });
});

test("a token is renewed once, in a plugin's file too, and never while connect runs", async (t) => {
  const expiresAt = new Date(Date.now() + 3600_000);
  const { laptop, calls } = await connected(t, () => [200, { token: NEW, expiresAt }], { "plugin.json": `"${OLD}"` });
  const copy = join(laptop.home, "plugin.json");
  writeJournal(laptop, { ...readJournal(laptop), renewAt: { codex: 1, cursor: 1 }, files: { [copy]: {} } });

  await withJournalLock(laptop, () => upkeep(laptop.home));
  assert.equal(calls.length, 0);
  await Promise.all([upkeep(laptop.home), upkeep(laptop.home)]);

  assert.deepEqual(
    calls.map(({ path }) => path),
    ["/self/token/renewal"],
  );
  assert.deepEqual([read(copy), ...Object.values(readJournal(laptop).tokens)], [`"${NEW}"`, NEW, NEW, NEW]);
  assert.ok(readJournal(laptop).renewAt.codex > Date.now());
});

test("a settings file that cannot be read does not cost the hooks their renewed token", async (t) => {
  const files = { "plugin.json": `"${OLD}"`, profile: "saved as U\0T\0F\0-16", "later.json": `"${OLD}"` };
  const { laptop } = await connected(t, () => [200, { token: NEW }], files);
  const paths = Object.keys(files).map((name) => join(laptop.home, name));
  const journal = { ...readJournal(laptop), renewAt: { codex: 1 } };
  writeJournal(laptop, { ...journal, files: Object.fromEntries(paths.map((path) => [path, {}])) });

  await upkeep(laptop.home);

  assert.deepEqual([read(paths[0]), read(paths[2]), readJournal(laptop).tokens.codex], [`"${NEW}"`, `"${NEW}"`, NEW]);
});

test("the bridge turns a refusal into an error for the request", async (t) => {
  const { run } = await connected(t, () => [401, { message: "The token is revoked." }]);

  const reply = await run(
    "bridge",
    ["codex"],
    '{"jsonrpc":"2.0","method":"notifications/initialized"}\n{"id":7,"method":"ping"}\n',
  );

  assert.deepEqual(reply, { jsonrpc: "2.0", id: 7, error: { code: -32000, message: "The token is revoked." } });
});

test("a private authority is named as the cause, and is trusted once connect has recorded it", async (t) => {
  const { home } = laptopWith(t, {});
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd: home, stdio: "ignore" });
  const [key, cert] = ["key", "cert"].map((name) => read(join(home, name)));
  const server = https.createServer({ key, cert }, (_, response) => response.end("{}"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const origin = `https://127.0.0.1:${server.address().port}`;

  await assert.rejects(caller({ origin }, OLD)("GET", "/"), /Set NODE_EXTRA_CA_CERTS/);
  assert.deepEqual(await caller({ origin, authorities: join(home, "cert") }, OLD)("GET", "/"), {});
});
