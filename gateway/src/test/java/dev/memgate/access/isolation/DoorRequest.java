package dev.memgate.access.isolation;

import dev.memgate.input.Json;
import dev.memgate.testing.Client;
import dev.memgate.testing.Reply;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** One request. Its path tells its door, and so which credential it takes. */
record DoorRequest(String method, String path, String body) {

    /** An MCP tool reports a refusal inside a 200, without the status that another door would give. */
    static final int TOOL_ERROR = 499;

    record Answer(int status, String text) {

        boolean isDone() {
            return status / 100 == 2;
        }

        /** Whether a rate limit or a deadline refused the call, which must then have changed nothing. */
        boolean isPutOff() {
            return status == 429
                    || status == 503
                    || (status == TOOL_ERROR && text.matches("(?is).*(Retry-After|try again).*"));
        }

        JsonNode json() {
            return Json.MAPPER.readTree(text);
        }
    }

    static DoorRequest of(String method, String path, Map<String, ?> body) {
        return new DoorRequest(method, path, Json.MAPPER.writeValueAsString(new TreeMap<>(body)));
    }

    static DoorRequest post(String path, Map<String, ?> body) {
        return of("POST", path, body);
    }

    static DoorRequest get(String path) {
        return new DoorRequest("GET", path, "");
    }

    static DoorRequest delete(String path) {
        return new DoorRequest("DELETE", path, "");
    }

    static DoorRequest tool(String name, Map<String, ?> arguments) {
        return post(
                "/mcp",
                Map.of(
                        "jsonrpc",
                        "2.0",
                        "id",
                        1,
                        "method",
                        "tools/call",
                        "params",
                        Map.of("name", name, "arguments", arguments)));
    }

    String door() {
        String root = path.split("/", 3)[1];
        return switch (root) {
            case "v3", "v4" -> "legacy";
            case "ns" -> "v5";
            default -> root;
        };
    }

    boolean isConsole() {
        return door().equals("api");
    }

    Answer sendWith(Client client) {
        Reply reply = client.send(method, path, body.isEmpty() ? null : body);
        boolean toolError = path.equals("/mcp")
                && reply.status() == 200
                && (reply.json().has("error")
                        || reply.json().at("/result/isError").asBoolean(false));
        return new Answer(toolError ? TOOL_ERROR : reply.status(), reply.text());
    }

    @Override
    public String toString() {
        return method + " " + path + " " + body;
    }
}
