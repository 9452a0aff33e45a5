// OpenCode has no command hooks, so this plugin runs the same program for it. OpenCode calls every export as a plugin.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import { readJournal } from "../journal.js";

/** @typedef {{id: string, type: string, text?: string, synthetic?: boolean, sessionID: string, messageID: string}} Part */

const TIME_LIMIT = 3000;

/** The user's settings and managed ones may both load this. */
const served = new WeakSet();

/** @param {string} name */
const script = (name) => fileURLToPath(new URL(name, import.meta.url));

/** @param {{directory: string, client: any}} host */
export async function Memgate(host) {
  if (served.has(host)) return {};
  served.add(host);
  const { node = "node" } = readJournal({ home: homedir() });
  /** @type {Map<string, Map<string, string>>} the text of each session's answer so far, by part */
  const answers = new Map();
  const started = new Set();
  const subagents = new Set();
  let capturing = Promise.resolve();

  /** @type {(event: string, session: string, fields: object) => Promise<string | undefined>} */
  const hook = (event, session, fields) =>
    new Promise((resolve) => {
      const options = { timeout: TIME_LIMIT, windowsHide: true };
      const child = execFile(node, [script("hook.js"), "opencode"], options, (error, output) => {
        const { systemMessage: message, hookSpecificOutput } = !error && output.endsWith("}") ? JSON.parse(output) : {};
        if (message) host.client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
        resolve(hookSpecificOutput?.additionalContext);
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ hook_event_name: event, session_id: session, cwd: host.directory, ...fields }));
    });

  /** @param {string} session */
  function capture(session) {
    const answer = [...(answers.get(session)?.values() ?? [])].join("\n");
    answers.delete(session);
    capturing = Promise.all([capturing, hook("Stop", session, { last_assistant_message: answer })]).then(() => {});
  }

  return {
    /** @param {{mcp?: Record<string, object>}} config */
    async config(config) {
      config.mcp = { memgate: { type: "local", command: [node, script("bridge.js"), "opencode"] }, ...config.mcp };
    },

    /** @type {(input: {sessionID: string}, output: {message: {id: string}, parts: Part[]}) => Promise<void>} */
    async "chat.message"({ sessionID }, { message, parts }) {
      if (subagents.has(sessionID)) return;
      const prompt = parts
        .flatMap(({ type, synthetic, text }) => (type === "text" && !synthetic ? [text] : []))
        .join("\n");
      const fields = { recalled_by_plugin: parts.some(({ id }) => /^prt_supermemory-(context|recall)/.test(id)) };
      const isFirst = !started.has(sessionID);
      started.add(sessionID);
      const since = Date.now();
      const brief = isFirst ? await hook("SessionStart", sessionID, fields) : undefined;
      // After a slow start the prompt is only noted, so that one message does not wait out two time limits.
      const isLate = Date.now() - since > TIME_LIMIT / 2;
      const recalled = hook("UserPromptSubmit", sessionID, { ...fields, prompt });
      const text = [brief, isLate ? undefined : await recalled].filter(Boolean).join("\n");
      if (text)
        parts.push({
          id: `prt_memgate-${randomUUID()}`,
          sessionID,
          messageID: message.id,
          type: "text",
          text,
          synthetic: true,
        });
    },

    /** @type {(input: {sessionID: string, partID: string}, output: {text: string}) => Promise<void>} */
    async "experimental.text.complete"({ sessionID, partID }, { text }) {
      if (started.has(sessionID)) answers.set(sessionID, (answers.get(sessionID) ?? new Map()).set(partID, text));
    },

    /** @param {{event: {type: string, properties: any}}} input */
    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id);
      if (type === "session.compacted") started.delete(properties.sessionID);
      if (type === "session.idle" && !subagents.has(properties.sessionID)) capture(properties.sessionID);
    },

    // OpenCode waits for this before it exits, and does not wait for an event's handlers.
    async dispose() {
      [...answers.keys()].forEach(capture);
      await capturing;
    },
  };
}
