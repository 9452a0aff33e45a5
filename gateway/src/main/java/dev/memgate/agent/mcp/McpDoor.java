package dev.memgate.agent.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRoute;
import dev.memgate.call.IncomingCall;
import dev.memgate.guard.SecretDetectors;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.operations.HttpError;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/**
 * Carries one JSON-RPC message to the SDK's server and its answer back, as one line of JSON, which the plugins' stdio
 * bridges need. It stands in for the SDK's own transport so that tokens and body limits are those of every other door.
 */
@Component
class McpDoor implements AgentDoor {

    private static final class Transport implements McpStatelessServerTransport {
        private @Nullable McpStatelessServerHandler handler;

        @Override
        public void setMcpHandler(McpStatelessServerHandler given) {
            handler = given;
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }

    private final McpStatelessServerHandler server;

    McpDoor(McpOfferings offerings) {
        var transport = new Transport();
        McpServer.async(transport)
                .serverInfo(
                        "memgate",
                        requireNonNullElse(McpDoor.class.getPackage().getImplementationVersion(), "unpackaged"))
                .jsonMapper(new JacksonMcpJsonMapper(Json.MAPPER))
                .capabilities(McpSchema.ServerCapabilities.builder()
                        .tools(false)
                        .resources(false, false)
                        .prompts(false)
                        .build())
                // The tools check their own arguments, and so a wrong one is named and audited like any other.
                .validateToolInputs(false)
                .tools(offerings.tools())
                .resources(offerings.resources())
                .prompts(offerings.prompt())
                .build();
        this.server = requireNonNull(transport.handler);
    }

    @Override
    public Set<String> roots() {
        return Set.of("mcp");
    }

    @Override
    public List<AgentRoute> routes() {
        return List.of(
                AgentRoute.envelope(HttpMethod.POST, "/mcp", "mcp.message", this::receive),
                AgentRoute.refusal(
                        "/mcp",
                        "route.unknown",
                        HttpError.METHOD_NOT_ALLOWED,
                        "This server has no event stream and no sessions."));
    }

    private Mono<AgentReply> receive(IncomingCall incoming, byte[] body) {
        JsonFields message = Json.body(body);
        if (!message.has("id") || !message.has("method")) {
            // A notification, or a response. A server that keeps no state has no use for either.
            message.text("jsonrpc", 10);
            return Mono.just(AgentReply.accepted());
        }
        JsonNode id = message.raw("id");
        if (!id.isString() && !id.isInt() && !id.isLong()) {
            throw Problem.invalid("id", "must be text or a whole number");
        }
        var request = new McpSchema.JSONRPCRequest(
                message.text("method", 100),
                id.isString() ? id.asString() : id.numberValue(),
                message.has("params") ? Json.MAPPER.treeToValue(message.raw("params"), Object.class) : Map.of());
        return Mono.defer(() -> server.handleRequest(McpOfferings.context(incoming, body.length), request))
                // The SDK's complaint would quote the parameters.
                .onErrorReturn(McpSchema.JSONRPCResponse.error(
                        request.id(),
                        new McpSchema.JSONRPCResponse.JSONRPCError(
                                McpSchema.ErrorCodes.INVALID_PARAMS, "The parameters do not fit the method.")))
                .map(McpDoor::reply);
    }

    /** The SDK's errors quote the name or address that it did not know. */
    private static AgentReply reply(McpSchema.JSONRPCResponse response) {
        var error = response.error();
        return AgentReply.ok(
                error == null
                        ? response
                        : McpSchema.JSONRPCResponse.error(
                                response.id(),
                                new McpSchema.JSONRPCResponse.JSONRPCError(
                                        error.code(), SecretDetectors.redact(error.message()))));
    }
}
