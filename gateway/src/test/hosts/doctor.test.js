// Each case breaks a connected laptop without a word, and shows both that the host then has no memory and that doctor fails.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { call } from "./gateway.js";
import { laptopWith } from "./laptop.js";

const editing = (name, change) => (laptop) => laptop.write(name, change(laptop.read(name)));
const setting = (name, more) => editing(name, (text) => JSON.stringify({ ...JSON.parse(text), ...more }));
const deleting = (name) => (laptop) => rmSync(join(laptop.home, name), { recursive: true });

const CASES = [
  [
    "claude-code",
    "its hooks are turned off",
    setting(".claude/settings.json", { disableAllHooks: true }),
    /sets disableAllHooks/,
  ],
  ["claude-code", "its hooks are removed", setting(".claude/settings.json", { hooks: {} }), /add hooks.SessionStart/],
  ["claude-code", "the program is deleted", deleting(".config/memgate-connect/program"), /hook does not start/],
  ["claude-code", "the token is revoked", ({ token }) => call(token, "DELETE", "/self/token"), /token_revoked/],
  [
    "codex",
    "its hooks are not trusted",
    editing(".codex/config.toml", (text) => text.replaceAll("sha256:", "sha256:0")),
    /does not trust/,
  ],
  [
    "codex",
    "hooks are turned off",
    editing(".codex/config.toml", (text) => `${text}[features]\nhooks = false\n`),
    /features.hooks/,
  ],
  ["opencode", "its plugin file is deleted", deleting(".config/opencode/plugins"), /memgate.js is not as connect/],
  [
    "gemini-cli",
    "hooks are turned off",
    setting(".gemini/settings.json", { hooksConfig: { enabled: false } }),
    /hooksConfig/,
  ],
];

for (const [cli, when, spoil, finding] of CASES) {
  test(`doctor fails for ${cli} when ${when}`, async (t) => {
    const laptop = await laptopWith(t, cli);
    await laptop.connect();
    assert.match(await laptop.memgate(["doctor"]), /All is well/);

    await spoil(laptop);

    assert.ok(!(await laptop.turn()).seen.includes(laptop.team.fact));
    assert.match(await laptop.memgate(["doctor"], {}, 1), finding);
  });
}

test("doctor fails for gemini-cli in a folder that is not trusted", async (t) => {
  const laptop = await laptopWith(t, "gemini-cli");
  laptop.write(".gemini/trustedFolders.json", "{}");

  assert.match(await laptop.connect(), /until you trust that folder/);
  assert.match(await laptop.memgate(["doctor"], {}, 1), /until you trust that folder/);
});
