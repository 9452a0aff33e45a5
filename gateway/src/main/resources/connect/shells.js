// A launcher is a shell function with a CLI's own name, which runs it with its token and all four addresses. Nothing
// is exported to the shell itself: three CLIs read the same variable, and so do SDKs that would send it to the cloud.
// The function only says how to get the token, since Codex copies shell functions to a file that anybody can read.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { lineEnding, read } from "./files.js";
import { FOLDER } from "./journal.js";

/**
 * @typedef {import("./clients.js").Laptop} Laptop
 * @typedef {string | string[]} Value text, or the words of a command that prints it
 * @typedef {{command: string, variables: Record<string, Value>}} Launcher
 *
 * @typedef {object} Dialect
 * @property {string} script its file in FOLDER
 * @property {string} loader the line in a profile that loads the script
 * @property {(command: string, variables: [string, Value][]) => string[]} define
 */

const MARK = "# memgate-connect";

/** @param {string} text */
export const shWord = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** @type {(value: Value) => string} */
const inSh = (value) => (Array.isArray(value) ? `"$(${value.map(shWord).join(" ")})"` : shWord(value));

/** @type {(value: Value) => string} */
const inFish = (value) =>
  Array.isArray(value) ? `(${value.map(inFish).join(" ")})` : `'${value.replace(/['\\]/g, "\\$&")}'`;

/** @type {(value: Value) => string} */
const inPowerShell = (value) =>
  Array.isArray(value) ? `(& ${value.map(inPowerShell).join(" ")})` : `'${value.replace(/['\u2018-\u201b]/g, "$&$&")}'`;

/** @type {Record<"sh" | "fish" | "powershell", Dialect>} */
export const DIALECTS = {
  sh: {
    script: "launchers.sh",
    loader: `if [ -f "$HOME/${FOLDER}/launchers.sh" ]; then . "$HOME/${FOLDER}/launchers.sh"; fi ${MARK}`,
    // Unlike "name()", this form is not broken by an alias of the same name.
    define: (command, variables) => [
      `function ${command} {`,
      ...variables.map(([name, value]) => `  ${name}=${inSh(value)} \\`),
      `  command ${command} "$@"`,
      "}",
    ],
  },
  fish: {
    script: "launchers.fish",
    loader: `if test -f "$HOME/${FOLDER}/launchers.fish"; source "$HOME/${FOLDER}/launchers.fish"; end ${MARK}`,
    define: (command, variables) => [
      `function ${command}`,
      ...variables.map(([name, value]) => `  set -lx ${name} ${inFish(value)}`),
      `  command ${command} $argv`,
      "end",
    ],
  },
  powershell: {
    script: "launchers.ps1",
    loader: `if (Test-Path -LiteralPath "$HOME/${FOLDER}/launchers.ps1") { . "$HOME/${FOLDER}/launchers.ps1" } ${MARK}`,
    define: (command, variables) => [
      `function ${command} {`,
      `  $program = @(Get-Command ${command} -CommandType Application, ExternalScript -ErrorAction Stop)[0]`,
      "  $wanted = @{",
      ...variables.map(([name, value]) => `    ${name} = ${inPowerShell(value)}`),
      "  }",
      "  $former = @{}",
      "  foreach ($name in $wanted.Keys) { $former[$name] = [Environment]::GetEnvironmentVariable($name) }",
      "  try {",
      '    foreach ($name in $wanted.Keys) { Set-Item "Env:$name" $wanted[$name] }',
      "    if ($MyInvocation.ExpectingInput) { $input | & $program @args } else { & $program @args }",
      "  } finally {",
      '    foreach ($name in $wanted.Keys) { Set-Item "Env:$name" $former[$name] }',
      "  }",
      "}",
    ],
  },
};

/** @type {(laptop: Laptop, dialect: Dialect) => string} */
export const scriptPath = (laptop, dialect) => join(laptop.home, FOLDER, dialect.script);

/** @type {(dialect: Dialect, launchers: Launcher[]) => string} */
export function script(dialect, launchers) {
  const functions = launchers.flatMap(({ command, variables }) => dialect.define(command, Object.entries(variables)));
  return ["# Memgate's connect command replaces this file each time.", ...functions, ""].join("\n");
}

/**
 * What a script's launcher sets today, in any dialect.
 * @type {(text: string, command: string) => Record<string, string>}
 */
export function variablesOf(text, command) {
  const body = text.split(/^function /m).find((part) => part.split(/\s/, 1)[0] === command) ?? "";
  const assignments = body.matchAll(/^ *(?:set -lx )?(SUPERMEMORY_\w+)[ =]+'([^'\n]*)'/gm);
  return Object.fromEntries([...assignments].map(([, name, value]) => [name, value]));
}

/**
 * The profiles of the login shell, and of any other shell that has one.
 * @type {(laptop: Laptop) => {path: string, dialect: Dialect}[]}
 */
export function profiles({ home, env, platform }) {
  const shell = basename(env.SHELL ?? "", ".exe");
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const synced = env.OneDrive && join(env.OneDrive, "Documents");
  const documents = synced && existsSync(synced) ? synced : join(home, "Documents");
  // Terminals on macOS start login shells, and bash then reads only the first of these that exists.
  const bashLogin = [".bash_profile", ".bash_login", ".profile"].find((name) => existsSync(join(home, name)));
  const bash = platform === "darwin" && shell === "bash" ? (bashLogin ?? ".bash_profile") : ".bashrc";
  /** @type {[string, Dialect, boolean][]} */
  const candidates = [
    [join(home, bash), DIALECTS.sh, shell === "bash" || (shell === "" && platform !== "win32")],
    [join(env.ZDOTDIR || home, ".zshrc"), DIALECTS.sh, shell === "zsh"],
    [join(config, "fish", "config.fish"), DIALECTS.fish, shell === "fish"],
    [join(config, "powershell", "profile.ps1"), DIALECTS.powershell, shell === "pwsh"],
    [join(documents, "PowerShell", "profile.ps1"), DIALECTS.powershell, platform === "win32"],
    [join(documents, "WindowsPowerShell", "profile.ps1"), DIALECTS.powershell, platform === "win32"],
  ];
  return candidates.filter(([path, , used]) => used || existsSync(path)).map(([path, dialect]) => ({ path, dialect }));
}

/** @type {(laptop: Laptop, command: string) => boolean} */
export const hasLauncher = (laptop, command) =>
  profiles(laptop).some(
    ({ dialect }) => variablesOf(read(scriptPath(laptop, dialect)) ?? "", command).SUPERMEMORY_API_URL,
  );

/** @param {string} profile */
export const hasLoader = (profile) => new RegExp(`^\\uFEFF?if .*${MARK}$`, "m").test(profile);

/**
 * A last line with no line ending gets one before the loader and none after, so that removal restores it exactly.
 * @type {(profile: string, dialect: Dialect) => string}
 */
export function withLoader(profile, { loader }) {
  if (hasLoader(profile)) return profile;
  const ending = lineEnding(profile);
  return profile === "" || profile.endsWith("\n") ? profile + loader + ending : profile + ending + loader;
}

/** @param {string} profile */
export function withoutLoader(profile) {
  return profile
    .replace(new RegExp(`(?<=^\\uFEFF?)if .*${MARK}\\r?\\n`, "gm"), "")
    .replace(new RegExp(`(^|\\r?\\n)if .*${MARK}$`), "");
}
