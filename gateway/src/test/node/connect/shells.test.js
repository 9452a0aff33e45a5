import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { isHosted, withoutCredentials } from "../../../main/resources/connect/checkout.js";
import { FOLDER } from "../../../main/resources/connect/journal.js";
import * as shells from "../../../main/resources/connect/shells.js";
import { printable } from "../../../main/resources/connect/terminal.js";
import { laptopWith } from "./home.js";

const { DIALECTS } = shells;
const AWKWARD = 'it\'s \u2019 "$HOME" $(echo ran) `echo ran` \\ %PATH% ; & \\';
const AFTER = "sh -c 'echo \"[$SUPERMEMORY_API_KEY]\"'";

for (const [shell, dialect, flags] of [
  ["bash", DIALECTS.sh, ["-c"]],
  ["zsh", DIALECTS.sh, ["-f", "-c"]],
  ["fish", DIALECTS.fish, ["--no-config", "-c"]],
  ["pwsh", DIALECTS.powershell, ["-NoProfile", "-Command"]],
]) {
  test(`${shell} hands text to the CLI as it is, and keeps none`, (t) => {
    const { home } = laptopWith(t, {
      [join(FOLDER, dialect.script)]: shells.script(dialect, [
        { command: "omp", variables: { SUPERMEMORY_API_KEY: ["printenv", "KEY"], SUPERMEMORY_API_URL: AWKWARD } },
      ]),
      "bin/omp": '#!/bin/sh\nprintf "%s\\n" "$SUPERMEMORY_API_KEY" "$SUPERMEMORY_API_URL" "$1"\n',
    });
    chmodSync(join(home, "bin/omp"), 0o755);
    const quiet = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    const env = {
      ...quiet,
      KEY: "sm_key",
      HOME: home,
      LANG: "C.UTF-8",
      PATH: `${join(home, "bin")}:${process.env.PATH}`,
    };

    const run = spawnSync(shell, [...flags, `${dialect.loader}\nomp 'two words'\n${AFTER}`], { env, encoding: "utf8" });

    if (run.error?.code === "ENOENT" && shell !== "bash") return t.skip(`${shell} is not installed`);
    assert.equal(run.stdout, `sm_key\n${AWKWARD}\ntwo words\n[]\n`, run.stderr);
  });
}

test("each dialect's variables can be read back", () => {
  const launchers = ["cursor-agent", "cursor"].map((command) => ({ command, variables: { SUPERMEMORY_X: command } }));
  for (const dialect of Object.values(DIALECTS)) {
    assert.deepEqual(shells.variablesOf(shells.script(dialect, launchers), "cursor"), { SUPERMEMORY_X: "cursor" });
  }
});

test("a profile gets its line once, and loses it without a trace", () => {
  for (const profile of ["", "\uFEFF", "a\n", "a", "\uFEFFa\r\nb\r\n", "a\r\nb"]) {
    const loading = shells.withLoader(profile, DIALECTS.sh);

    assert.ok(shells.hasLoader(loading));
    assert.equal(shells.withLoader(loading, DIALECTS.sh), loading);
    assert.equal(shells.withoutLoader(loading), profile);
  }
});

test("each system has its own profiles", (t) => {
  const found = (files, platform, env) => {
    const laptop = laptopWith(t, files, { platform, env });
    return shells.profiles(laptop).map(({ path }) => relative(laptop.home, path));
  };

  assert.deepEqual(found({ ".bashrc": "" }, "darwin", { SHELL: "/bin/zsh" }), [".bashrc", ".zshrc"]);
  assert.deepEqual(found({ ".profile": "" }, "darwin", { SHELL: "/bin/bash" }), [".profile"]);
  assert.deepEqual(found({}, "linux", { SHELL: "/usr/bin/fish" }), [".config/fish/config.fish"]);
  assert.deepEqual(found({}, "win32", {}), [
    "Documents/PowerShell/profile.ps1",
    "Documents/WindowsPowerShell/profile.ps1",
  ]);
});

test("nothing printed holds a credential or a control character", () => {
  assert.equal(
    printable(`\u001b[2J\n\u202esm_${"a".repeat(64)} sm_project_default`),
    "?[2J??sm_... sm_project_default",
  );
  assert.equal(withoutCredentials("https://bot:p@ss@git.example/a/b.git?token=x"), "https://git.example/a/b.git");
  assert.equal(withoutCredentials("git@git.example:a/b.git"), "git.example:a/b.git");
});

test("a folder is not a hosted remote", () => {
  const folders = [
    "C:\\w",
    "c:/w",
    "C:w",
    "\\\\?\\C:\\w",
    "\\\\wsl$\\u\\w",
    "file://host/w",
    "~/w",
    "..\\a:b",
    "gcrypt::/w",
  ];
  const hosted = ["git@host:a/w", "h:a/w", "https://host/a/w", "CORP\\ana@host:a/w", "codecommit::eu-west-1://w"];
  assert.deepEqual([...folders, ...hosted].filter(isHosted), hosted);
});
