package dev.memgate.agent.mcp;

import dev.memgate.agent.AgentReply;
import dev.memgate.input.Json;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpHttp;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.transport.McpHeaderDecoder;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The SDK's server for revision 2026-07-28, in which each request carries its revision and {@code server/discover} takes
 * the handshake's place. The tools, resources and prompt are those of the older server, in this revision's shapes.
 */
@Component
class McpDiscoveryServer {

    static final String REVISION_IN_BODY = "/_meta/io.modelcontextprotocol~1protocolVersion";

    private static final Map<String, Class<? extends McpSchema.Result>> RESULTS = Map.of(
            "tools/list", McpSchema.ListToolsResult.class,
            "tools/call", McpSchema.CallToolResult.class,
            "resources/list", McpSchema.ListResourcesResult.class,
            "resources/templates/list", McpSchema.ListResourceTemplatesResult.class,
            "resources/read", McpSchema.ReadResourceResult.class,
            "prompts/list", McpSchema.ListPromptsResult.class,
            "prompts/get", McpSchema.GetPromptResult.class);

    /** The parameter that the {@code Mcp-Name} header repeats, by method. */
    private static final Map<String, String> NAMED_BY =
            Map.of("tools/call", "name", "prompts/get", "name", "resources/read", "uri");

    private record Offerings(McpHandshakeServer older) implements McpFeature {

        @Override
        public Set<String> methods() {
            return RESULTS.keySet();
        }

        @Override
        public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
            capabilities.tools(false).resources(false, false).prompts(false);
        }

        @Override
        public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext request, Object params) {
            return older.answer(request.transportContext(), request.method(), request.requestId(), params)
                    .map(response -> {
                        if (response.error() != null) {
                            boolean internal = response.error().code() == McpSchema.ErrorCodes.INTERNAL_ERROR;
                            throw new McpException(
                                    internal ? response.error().code() : McpSchema.ErrorCodes.INVALID_PARAMS,
                                    response.error().message());
                        }
                        // What a member may read is theirs alone, and can change at any moment.
                        ObjectNode result = Json.MAPPER
                                .<ObjectNode>valueToTree(response.result())
                                .put("resultType", "complete")
                                .put("ttlMs", 0)
                                .put("cacheScope", "private");
                        return McpAsyncResponse.result(Json.MAPPER.treeToValue(result, RESULTS.get(request.method())));
                    });
        }
    }

    private final McpServer server;

    McpDiscoveryServer(McpHandshakeServer older) {
        server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(McpHandshakeServer.NAME, McpHandshakeServer.VERSION)
                        .build())
                .instructions(McpHandshakeServer.INSTRUCTIONS)
                .jsonMapper(new JacksonMcpJsonMapper(Json.MAPPER))
                .feature(new Offerings(older))
                .build();
    }

    Mono<AgentReply> answer(
            McpTransportContext context, HttpHeaders headers, String method, Object id, JsonNode params) {
        String mismatch = mismatch(headers, method, params);
        if (mismatch != null) {
            return Mono.just(AgentReply.json(
                    400,
                    McpHandshakeServer.error(
                            id,
                            McpSchema.ErrorCodes.HEADER_MISMATCH,
                            "The " + mismatch + " header must be there, and agree with the body.")));
        }
        return server.handle(
                        context, new JsonRpc.JSONRPCRequest(method, id, Json.MAPPER.treeToValue(params, Object.class)))
                .map(outcome -> outcome instanceof McpTransportResponse.Error failed
                        ? AgentReply.json(status(failed.response().error().code()), failed.response())
                        : AgentReply.ok(((McpTransportResponse.Result) outcome).response()));
    }

    /** A proxy may route by the headers, so the revision demands that they say what the body says. */
    private static @Nullable String mismatch(HttpHeaders headers, String method, JsonNode params) {
        Map<String, String> expected = new TreeMap<>(Map.of(McpHttp.Headers.MCP_METHOD, method));
        if (params.at(REVISION_IN_BODY).isString()) {
            expected.put(
                    McpHttp.Headers.MCP_PROTOCOL_VERSION,
                    params.at(REVISION_IN_BODY).asString());
        }
        if (NAMED_BY.containsKey(method)) {
            expected.put(
                    McpHttp.Headers.MCP_NAME, params.path(NAMED_BY.get(method)).asString(""));
        }
        return expected.keySet().stream()
                .filter(header -> !Objects.equals(expected.get(header), decoded(headers.getFirst(header))))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable String decoded(@Nullable String header) {
        try {
            return header == null ? null : McpHeaderDecoder.decodeValue(header);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static int status(int code) {
        return switch (code) {
            case McpSchema.ErrorCodes.METHOD_NOT_FOUND -> 404;
            case McpSchema.ErrorCodes.INTERNAL_ERROR -> 200;
            default -> 400;
        };
    }
}
