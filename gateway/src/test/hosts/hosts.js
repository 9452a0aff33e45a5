// How each host is pointed at the mock model, and asked one question.
import { fileURLToPath } from "node:url";

export const installed = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

export const OPENCODE_SETTINGS = ".config/opencode/opencode.json";

export const HOSTS = {
  "claude-code": {
    command: "claude",
    program: installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    files: () => ({ ".claude/settings.json": '{\n  "includeCoAuthoredBy": false\n}\n' }),
    env: (model) => ({
      ANTHROPIC_BASE_URL: model,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ENABLE_TOOL_SEARCH: "false",
    }),
    asking: (prompt) => ["-p", "--allowedTools", "mcp__memgate", "--", prompt],
  },
  codex: {
    command: "codex",
    program: installed("@openai/codex/bin/codex.js"),
    files: (model, checkout) => ({
      ".codex/config.toml": [
        'model = "mock" # Not a real one.',
        'model_provider = "mock"',
        "check_for_update_on_startup = false",
        "[model_providers.mock]",
        'name = "mock"',
        `base_url = "${model}/v1"`,
        `[projects.${JSON.stringify(checkout)}]`,
        'trust_level = "trusted"\n',
      ].join("\n"),
    }),
    env: () => ({}),
    asking: (prompt) => ["exec", prompt],
  },
  opencode: {
    command: "opencode",
    program: installed(`opencode-linux-${process.arch}/bin/opencode`),
    files: (model) => ({
      [OPENCODE_SETTINGS]: JSON.stringify({
        $schema: "https://opencode.ai/config.json",
        model: "mock/mock",
        small_model: "mock/mock",
        provider: {
          mock: {
            npm: "@ai-sdk/anthropic",
            models: { mock: {} },
            options: { baseURL: `${model}/v1`, apiKey: "made-up" },
          },
        },
      }),
    }),
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" }),
    asking: (prompt) => ["run", prompt],
  },
  "gemini-cli": {
    command: "gemini",
    program: installed(".bin/gemini"),
    files: (model, checkout) => ({
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
      ".gemini/trustedFolders.json": JSON.stringify({ [checkout]: "TRUST_FOLDER" }),
    }),
    env: (model) => ({ GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: model }),
    asking: (prompt) => ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt],
  },
};
