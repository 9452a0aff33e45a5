import assert from "node:assert/strict";
import { lstatSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changesFor, restored } from "../../../main/resources/connect/changes.js";
import { installedClients } from "../../../main/resources/connect/clients.js";
import { read, remove, write } from "../../../main/resources/connect/files.js";
import { blockers, clientFindings, environmentFindings, obstacles } from "../../../main/resources/connect/findings.js";
import { readJournal, writeJournal } from "../../../main/resources/connect/journal.js";
import { addresses } from "../../../main/resources/connect/plugins.js";
import { laptopWith, snapshot } from "./home.js";

const MANIFEST = '{"configSchema": {"properties": {"baseUrl": {}}}}';
const LAUNCHERS = ".config/memgate-connect/launchers.sh";
const CLAUDE = ".claude/settings.json";
const OPENCODE = ".config/opencode/supermemory.jsonc";
const JOURNAL = ".config/memgate-connect/journal.json";
const CODEX = ".codex/config.toml";
const OLD_PACKAGE =
  ".cache/opencode/packages/opencode-supermemory@latest/node_modules/opencode-supermemory/package.json";
const NO_PLUGINS = { ".claude/x": "", ".codex/x": "", ".config/opencode/x": "", ".gemini/x": "", ".cursor/x": "" };
const EVERY_CLIENT = {
  ".bashrc": "alias ll='ls -l'",
  ".omp/plugins/node_modules/omp-supermemory/x": "",
  ".dsh/profiles/web/node_modules/dsh-supermemory/x": "",
  [CODEX]: '# Mine\r\n[mcp_servers.supermemory]\r\ncommand = "node"\r\nenv_vars = ["SUPERMEMORY_CODEX_API_KEY"]',
  ".codex/supermemory/recall.js": "",
  ".codex/hooks.json":
    '{"hooks": {"Stop": [{"hooks": [{"command": "node /h/.codex/supermemory/flush.js"}, {"command": "say"}]}]}}',
  ".gemini/settings.json":
    '{\n  // Mine\n  "hooks": {\n    "AfterAgent": [\n      {"hooks": [{"command": "say"}]}\n    ]\n  }\n}',
  ".cursor/plugins/local/cursor-supermemory/x": "",
  ".cursor/hooks.json": '{"version": 1, "hooks": {"sessionStart": []}}',
  [CLAUDE]: '\uFEFF{\r\n  "enabledPlugins": {"supermemory@supermemory-plugins": true}\r\n}\r\n',
  [OPENCODE]: '{\n  // my own key\n  "apiKey": "sm_for_the_cloud_0123456789"\n}\n',
  ".clawdbot/clawdbot.json": "{ plugins: { entries: { supermemory: { enabled: true } } } }",
  ".clawdbot/extensions/supermemory/clawdbot.plugin.json": MANIFEST,
  ".openclaw/extensions/openclaw-supermemory/openclaw.plugin.json": MANIFEST,
};

const tokensFor = (clients) => Object.fromEntries(clients.map(({ name }, n) => [name, `sm_${String(n).repeat(64)}`]));
const client = (laptop, name) => installedClients(laptop).find((each) => each.name === name);
const findings = (laptop, name) =>
  clientFindings(laptop, readJournal(laptop), client(laptop, name), join(laptop.home, "repo"));
const edit = ({ home }, name, change) => write(join(home, name), change(read(join(home, name)) ?? ""));

function apply(laptop) {
  const clients = installedClients(laptop);
  const journal = { ...readJournal(laptop), tokens: tokensFor(clients) };
  const changes = changesFor(laptop, journal, clients);
  for (const { path, text, mode, original } of changes) {
    journal.files[path] = original;
    write(path, text, mode);
  }
  writeJournal(laptop, journal);
  return changes;
}

function takeBack(laptop) {
  for (const [path, original] of Object.entries(readJournal(laptop).files)) {
    const text = restored(path, original);
    if (text === undefined) remove(path);
    else write(path, text, original.mode);
  }
  remove(join(laptop.home, JOURNAL));
}

test("with no plugin, the journal alone holds the tokens, and the shell is left alone", (t) => {
  const laptop = laptopWith(t, NO_PLUGINS);
  apply(laptop);

  const files = Object.entries(snapshot(laptop));
  assert.deepEqual(
    files.filter(([, { text }]) => /sm_\d{64}/.test(text)).map(([path]) => path),
    [JOURNAL],
  );
  assert.equal(read(join(laptop.home, ".bashrc")), undefined);
  installedClients(laptop).forEach(({ name }) => assert.deepEqual(findings(laptop, name), []));
});

test("a plugin's token goes only where its addresses go, and only its owner can read it", (t) => {
  const laptop = laptopWith(t, EVERY_CLIENT);
  apply(laptop);

  const files = Object.entries(snapshot(laptop));
  const holders = Object.entries(tokensFor(installedClients(laptop))).map(([name, token]) => {
    const holding = files.filter(([, { text }]) => text.includes(token));
    holding.forEach(([, { mode }]) => assert.equal(mode, 0o600));
    assert.deepEqual(findings(laptop, name), []);
    return [name, holding.map(([path]) => path).filter((path) => path !== JOURNAL)];
  });
  assert.deepEqual(Object.fromEntries(holders), {
    omp: [],
    "claude-code": [CLAUDE],
    dsh: [],
    codex: [".codex/supermemory.json"],
    opencode: [OPENCODE],
    "gemini-cli": [],
    cursor: [],
    moltbot: [".clawdbot/clawdbot.json"],
    openclaw: [".openclaw/openclaw.json"],
  });
});

test("a second run changes nothing, and undoing restores every byte and mode", (t) => {
  const laptop = laptopWith(t, EVERY_CLIENT);
  const before = snapshot(laptop);
  apply(laptop);

  assert.deepEqual(apply(laptop), []);
  takeBack(laptop);
  assert.deepEqual(snapshot(laptop), before);
});

test("undoing keeps what was added since, and a link stays a link", (t) => {
  const laptop = laptopWith(t, { "dotfiles/claude.json": "{}", ".claude/x": "" });
  symlinkSync(join(laptop.home, "dotfiles/claude.json"), join(laptop.home, CLAUDE));
  apply(laptop);
  edit(laptop, CLAUDE, (text) => {
    const { env, hooks } = JSON.parse(text);
    hooks.Stop[0].hooks.push({ command: "say" });
    return JSON.stringify({ model: "m", env: { MINE: "1", ...env }, hooks }, null, 4);
  });
  assert.deepEqual(apply(laptop), []);

  takeBack(laptop);
  assert.deepEqual(JSON.parse(read(join(laptop.home, CLAUDE))), {
    model: "m",
    env: { MINE: "1" },
    hooks: { Stop: [{ hooks: [{ command: "say" }] }] },
  });
  assert.ok(lstatSync(join(laptop.home, CLAUDE)).isSymbolicLink());
});

test("a laptop that the first version connected is upgraded, and undone to how it was before either", (t) => {
  const mine = '{\n  "model": "m"\n}\n';
  const laptop = laptopWith(t, {
    ".codex/x": "",
    [LAUNCHERS]: `function codex {\n  SUPERMEMORY_CODEX_API_KEY='sm_${"9".repeat(64)}' \\\n}`,
  });
  const env = { ...addresses(laptop.origin), SUPERMEMORY_CC_API_KEY: `sm_${"9".repeat(64)}` };
  edit(laptop, CLAUDE, () => mine.replace("{", `{\n  "env": ${JSON.stringify(env)},`));
  const values = [{ path: ["env"] }, ...Object.keys(env).map((name) => ({ path: ["env", name] }))];
  const files = { [join(laptop.home, CLAUDE)]: { kind: "settings", mode: 0o644, values } };
  edit(laptop, JOURNAL, () => JSON.stringify({ origin: laptop.origin, tokens: {}, links: [], remotes: {}, files }));

  apply(laptop);

  assert.deepEqual(
    Object.values(snapshot(laptop)).filter(({ text }) => text.includes("sm_999")),
    [],
  );
  assert.deepEqual(findings(laptop, "claude-code"), []);
  takeBack(laptop);
  assert.deepEqual(snapshot(laptop)[CLAUDE], { text: mine, mode: 0o644 });
});

test("Codex's plugin gets the addresses, and its hooks alone are turned off", (t) => {
  const laptop = laptopWith(t, EVERY_CLIENT);
  apply(laptop);

  const config = read(join(laptop.home, CODEX));
  assert.match(config, /\[mcp_servers.supermemory.env\][^[]*SUPERMEMORY_MCP_URL = "http:..127.0.0.1:9.mcp"/);
  assert.match(config, /:stop:0:0"\]\r\nenabled = false/);
  assert.match(config, /:stop:1:0"\]\r\ntrusted_hash = "sha256:\w{64}"\r\nenabled = true/);
  assert.doesNotMatch(config, /:stop:0:1/);
});

test("only Cursor's own agent command gets a launcher", (t) => {
  const commandsWith = (program) => {
    const laptop = laptopWith(t, { ...EVERY_CLIENT, [program]: "" });
    symlinkSync(join(laptop.home, program), join(laptop.home, "agent"));
    return client({ ...laptop, env: { PATH: laptop.home } }, "cursor").commands;
  };

  assert.ok(commandsWith(".local/share/cursor-agent/versions/1/cursor-agent").includes("agent"));
  assert.ok(!commandsWith("monitoring/agent").includes("agent"));
});

test("a client that has only its plugin for memory, and lacks it, is found", (t) => {
  const laptop = laptopWith(t, { ".omp/agent/x": "" });
  apply(laptop);

  assert.match(findings(laptop, "omp").join(), /No Supermemory plugin was found/);
});

for (const [name, file, text, reason] of [
  ["claude-code", "repo/.claude/settings.local.json", '{"disableAllHooks": true}', /sets disableAllHooks/],
  ["codex", CODEX, "features.hooks = false", /features.hooks to false/],
  ["gemini-cli", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', /hooksConfig/],
  ["gemini-cli", ".gemini/trustedFolders.json", '{"/elsewhere": "TRUST_FOLDER"}', /until you trust that folder/],
]) {
  test(`${name} would not run its hooks: ${reason.source}`, async (t) => {
    const laptop = laptopWith(t, { ...NO_PLUGINS, [file]: text });

    assert.match((await blockers(laptop, client(laptop, name), join(laptop.home, "repo"))).join(), reason);
  });
}

for (const name of Object.keys(addresses(""))) {
  test(`a missing ${name} is named, wherever it is missing`, (t) => {
    const laptop = laptopWith(t, EVERY_CLIENT);
    apply(laptop);
    for (const file of [CLAUDE, LAUNCHERS]) edit(laptop, file, (text) => text.replace(name, "OTHER"));
    const env = { ...addresses(laptop.origin), [name]: "" };

    for (const found of [
      findings(laptop, "claude-code"),
      findings(laptop, "omp"),
      environmentFindings({ ...laptop, env }),
    ]) {
      assert.equal(found.filter((finding) => finding.includes("cloud")).length, 1);
      assert.match(found[0], new RegExp(`^${name} is not set in .* points at the cloud`));
    }
  });
}

for (const [name, files, env, reason] of [
  ["opencode", {}, { SUPERMEMORY_BASE_URL: "https://cloud.example" }, /BASE_URL in this shell points at https:..cloud/],
  [
    "opencode",
    { ".cache/opencode/node_modules/opencode-supermemory/package.json": '{"version": "2.0.9"}' },
    {},
    /2\.0\.9/,
  ],
  ["claude-code", { [CLAUDE]: "{\n,}" }, {}, /settings.json is not a JSON object: see line 2/],
  ["claude-code", { [CLAUDE]: Buffer.from("\uFEFF{}", "utf16le") }, {}, /is not UTF-8/],
  ["opencode", { [OLD_PACKAGE]: '{"version": "2.0.8"}' }, {}, /2\.0\.8/],
  ["codex", { [CODEX]: "a = 1\n[b" }, {}, /config.toml is not TOML: see line 2/],
  ["cursor", { ".cursor/mcp.json": '{"env": "${env:SUPERMEMORY_API_KEY}"}' }, {}, /without .*MCP_URL/],
  ["gemini-cli", { ".gemini/settings.json": '{"hooks": {"BeforeAgent": {}}}' }, {}, /is not a list/],
  ["moltbot", { ".clawdbot/extensions/supermemory/clawdbot.plugin.json": "{}" }, {}, /declares no baseUrl/],
]) {
  test(`${name} gets no token: ${reason.source}`, (t) => {
    const laptop = laptopWith(t, { ...EVERY_CLIENT, ...files }, { env });

    assert.match(obstacles(laptop, readJournal(laptop), client(laptop, name)).join(), reason);
  });
}

for (const [name, file, change, finding] of [
  ["omp", ".omp/supermemory/credentials.json", () => '{"apiKey": "sm_x"}', /credentials.json holds a key/],
  ["codex", ".codex/supermemory/credentials.json", () => '{"type": "oauth"}', /a login to another server/],
  ["codex", CODEX, (text) => text.replace("enabled = false", "enabled = true"), /config.toml is not as connect would/],
  ["cursor", ".cursor/hooks.json", () => "{}", /hooks.json is not as connect would/],
  ["omp", ".bashrc", (text) => text.replace("if [", "# if ["), /does not load the launchers/],
  ["opencode", OPENCODE, (text) => text.replace(/"baseUrl".*/, ""), /^baseUrl is not set/],
  ["opencode", OPENCODE, (text) => `\uFEFF${text}`, /byte order mark/],
  [
    "claude-code",
    "repo/.claude/settings.json",
    () => '{"env": {"SUPERMEMORY_MCP_URL": "https://x.example"}}',
    /x.example/,
  ],
  ["cursor", ".cursor/mcp.json", () => '{"url": "https://mcp.supermemory.ai/mcp"}', /cloud's MCP server/],
]) {
  test(`a later change to ${file} is found: ${finding.source}`, (t) => {
    const laptop = laptopWith(t, EVERY_CLIENT);
    apply(laptop);
    edit(laptop, file, change);

    assert.match(findings(laptop, name).join(), finding);
  });
}
