package dev.memgate.agent.mcp;

import tools.jackson.databind.node.ObjectNode;

/** What a tool gives back: words for the model, and the same facts as data. */
record McpToolOutput(String text, ObjectNode data) {}
