package dev.memgate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Calls MCP tools as a host of an older revision does. */
public final class McpCalls {

    private McpCalls() {}

    /** Gives the tool's result, whether or not that is an error. */
    public static JsonNode tool(Agent agent, String tool, Map<String, ?> arguments) {
        return agent.http()
                .post(
                        "/mcp",
                        Map.of(
                                "jsonrpc",
                                "2.0",
                                "id",
                                1,
                                "method",
                                "tools/call",
                                "params",
                                Map.of("name", tool, "arguments", arguments)))
                .expect(200)
                .json()
                .required("result");
    }

    /** Gives the structured result of a call that must succeed. */
    public static JsonNode data(Agent agent, String tool, Map<String, ?> arguments) {
        JsonNode result = tool(agent, tool, arguments);
        assertThat(result.path("isError").asBoolean()).as("%s", result).isFalse();
        return result.required("structuredContent");
    }

    /** Gives the words of a call that must be refused. */
    public static String refusal(Agent agent, String tool, Map<String, ?> arguments) {
        JsonNode result = tool(agent, tool, arguments);
        assertThat(result.path("isError").asBoolean()).as("%s", result).isTrue();
        return result.at("/content/0/text").asString();
    }
}
