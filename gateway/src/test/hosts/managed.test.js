// The downloads are put where an admin would put them, in an overlay on /etc that only this suite sees.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { assertRemembered } from "./checks.js";
import { GATEWAY } from "./gateway.js";
import { laptopWith } from "./laptop.js";

const layers = mkdtempSync(join(tmpdir(), "etc"));
execFileSync("mount", ["-t", "tmpfs", "tmpfs", layers]);
["upper", "work"].forEach((name) => mkdirSync(join(layers, name)));
execFileSync("mount", [
  "-t",
  "overlay",
  "overlay",
  "-o",
  `lowerdir=/etc,upperdir=${layers}/upper,workdir=${layers}/work`,
  "/etc",
]);

const OWN_HOOKS = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  opencode: ".config/opencode/plugins/memgate.js",
  "gemini-cli": ".gemini/settings.json",
};

for (const [cli, ownHooks] of Object.entries(OWN_HOOKS)) {
  test(`managed settings for ${cli} do no harm before connect, run once beside the user's hooks, and work without them`, async (t) => {
    const laptop = await laptopWith(t, cli);
    const download = await fetch(`${GATEWAY}/connect/managed/${cli}`);
    const [, name] = /filename="(.+?)"/.exec(download.headers.get("content-disposition"));
    mkdirSync(join("/etc", cli), { recursive: true });
    writeFileSync(join("/etc", cli, name), await download.text());
    t.after(() => rmSync(join("/etc", cli, name)));

    assert.ok(!(await laptop.turn()).seen.includes(laptop.team.fact));

    assert.doesNotMatch(await laptop.connect(), /Warning/);
    await assertRemembered(laptop, await laptop.turn());

    if (ownHooks in laptop.files) laptop.write(ownHooks, laptop.files[ownHooks]);
    else rmSync(join(laptop.home, ownHooks));
    const turn = await laptop.turn();
    assert.ok(turn.seen.includes(laptop.team.fact));
  });
}
