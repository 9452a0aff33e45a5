// A scratch home with one host and one checkout, and an environment with nothing else in it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { GATEWAY, marker, REMOTE, teamWithANote } from "./gateway.js";
import { HOSTS } from "./hosts.js";
import { mockModel } from "./mock-model.js";

export const countOf = (word, text) => text.split(word).length - 1;

export async function laptopWith(t, cli) {
  const host = HOSTS[cli];
  const [model, team] = await Promise.all([mockModel(t), teamWithANote()]);
  const token = await team.tokenOf("ana", cli);
  const home = fs.mkdtempSync(join(tmpdir(), "a "));
  const checkout = join(home, "harbour");
  const bin = join(home, "bin");
  const env = {
    HOME: home,
    PATH: `${bin}:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    TERM: "xterm",
    npm_config_registry: GATEWAY,
    npm_config_fetch_retries: "0",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
    ...host.env(model.origin),
  };

  const read = (name) => fs.readFileSync(join(home, name), "utf8");

  function write(name, text) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), text);
  }

  /** `output` grows while it runs, and `ended` gives its exit code. */
  function start(command, words, more = {}, stdin = "ignore") {
    const options = {
      cwd: checkout,
      env: { ...env, PWD: checkout, ...more },
      stdio: [stdin, "pipe", "pipe"],
      timeout: 180_000,
    };
    const child = spawn(command, words, options);
    const running = { child, output: "", ended: once(child, "close").then(([exitCode]) => exitCode) };
    [child.stdout, child.stderr].forEach((stream) => stream.on("data", (chunk) => (running.output += chunk)));
    t.after(() => child.kill());
    return running;
  }

  async function run(command, words, more, expected = 0) {
    const running = start(command, words, more);
    assert.equal(await running.ended, expected, running.output);
    return running.output;
  }

  const memgate = (words, more, expected) => run("npx", ["--yes", `${GATEWAY}/connect.tgz`, ...words], more, expected);

  /** One turn in a new session, with words of its own on each side. `seen` is what the model was last sent. */
  async function turn() {
    const [asked, answered] = [marker(), marker()];
    model.answer = `It is ${answered}.`;
    model.requests.length = 0;
    const output = await run(host.command, host.asking(`${team.question}, ${asked}?`));
    assert.ok(output.includes(answered), output);
    return { asked, answered, output, seen: model.requests.at(-1) };
  }

  /** The files outside the checkout that hold the text. */
  const filesWith = (text) =>
    fs.readdirSync(home, { recursive: true }).filter((name) => {
      const file = fs.lstatSync(join(home, name), { throwIfNoEntry: false });
      return file?.isFile() && file.size < 20_000_000 && fs.readFileSync(join(home, name)).includes(text);
    });

  const files = host.files(model.origin, checkout);
  Object.entries(files).forEach(([name, text]) => write(name, text));
  [bin, checkout].forEach((folder) => fs.mkdirSync(folder));
  fs.symlinkSync(host.program, join(bin, host.command));
  for (const name of ["node", "npx"]) fs.symlinkSync(join(dirname(process.execPath), name), join(bin, name));
  await run("git", ["init", "--quiet"]);
  await run("git", ["remote", "add", "origin", REMOTE]);

  const connect = () => memgate(["--yes"], { MEMGATE_TOKEN: token });
  return { cli, home, checkout, files, model, team, token, read, write, start, run, memgate, connect, turn, filesWith };
}
