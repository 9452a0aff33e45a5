// How each host names its events, what it sends with them, and how it wants to be answered.

/**
 * @typedef {"start" | "prompt" | "answer"} Moment
 * @typedef {{session: unknown, directory: unknown, prompt: unknown, answer: unknown}} Fields
 * @typedef {{context?: string, notice?: string}} Outcome text for the model, and text for the person
 *
 * @typedef {object} Dialect
 * @property {Record<string, Moment>} moments by the event's name
 * @property {(event: Record<string, any>) => Fields} read
 * @property {(eventName: string, outcome: Outcome) => object} reply
 */

/** @type {Dialect} */
const CLAUDE_CODE = {
  moments: { SessionStart: "start", UserPromptSubmit: "prompt", Stop: "answer" },
  read: (event) => ({
    session: event.session_id,
    directory: event.cwd,
    prompt: event.prompt,
    answer: event.last_assistant_message,
  }),
  reply: (hookEventName, { context, notice }) => ({
    systemMessage: notice,
    hookSpecificOutput: context ? { hookEventName, additionalContext: context } : undefined,
  }),
};

/** @type {Record<string, Dialect>} */
export const DIALECTS = {
  "claude-code": CLAUDE_CODE,
  codex: CLAUDE_CODE,
  opencode: CLAUDE_CODE,
  "gemini-cli": {
    moments: { SessionStart: "start", BeforeAgent: "prompt", AfterAgent: "answer" },
    read: (event) => ({
      ...CLAUDE_CODE.read(event),
      // Without a terminal, what the hooks gave at the session's start comes back in front of the prompt.
      prompt: String(event.prompt ?? "").replace(/^<hook_context>[^]*?<\/hook_context>\s*/, ""),
      answer: event.prompt_response,
    }),
    reply: CLAUDE_CODE.reply,
  },
  cursor: {
    moments: { sessionStart: "start", beforeSubmitPrompt: "prompt", afterAgentResponse: "answer" },
    read: (event) => ({
      session: event.conversation_id ?? event.session_id,
      directory: process.env.CURSOR_PROJECT_DIR || event.workspace_roots?.[0],
      prompt: event.prompt,
      answer: event.text,
    }),
    reply: (eventName, { context }) => ({
      continue: eventName === "beforeSubmitPrompt" || undefined,
      additional_context: context || undefined,
    }),
  },
};
