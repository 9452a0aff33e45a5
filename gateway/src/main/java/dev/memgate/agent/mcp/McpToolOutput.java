package dev.memgate.agent.mcp;

/** What a tool gives back: words for the model, and the same facts as data. */
record McpToolOutput(String text, Object data) {}
