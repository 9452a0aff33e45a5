package dev.memgate.agent.mcp;

import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRoute;
import dev.memgate.agent.Envelope;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.PublicUrl;
import dev.memgate.identity.oauth.OAuthDiscovery;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.operations.HttpError;
import io.modelcontextprotocol.common.McpTransportContext;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/**
 * Carries one JSON-RPC message to the SDK's server for its revision, and the answer back as one line of JSON, which the
 * plugins' stdio bridges need. It stands in for the SDK's own transport so that tokens and body limits are those of every
 * other door.
 */
@Component
@RequiredArgsConstructor
class McpDoor implements AgentDoor {

    private static final Pattern LOOPBACK_ORIGIN =
            Pattern.compile("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    private final McpHandshakeServer handshakeServer;
    private final McpDiscoveryServer discoveryServer;
    private final PublicUrl publicUrl;
    private final OAuthDiscovery oauth;

    @Override
    public Set<String> roots() {
        return Set.of("mcp");
    }

    @Override
    public List<AgentRoute> routes() {
        return List.of(
                AgentRoute.envelope(HttpMethod.POST, "/mcp", "mcp.message", this::receive),
                AgentRoute.envelope(HttpMethod.GET, "/mcp", "mcp.message", McpDoor::onlyPost),
                AgentRoute.envelope(HttpMethod.DELETE, "/mcp", "mcp.message", McpDoor::onlyPost),
                AgentRoute.refusal(
                        "/mcp", "route.unknown", HttpError.METHOD_NOT_ALLOWED, "This server takes only POST."));
    }

    /** Hosts ask for an event stream whenever they connect. This is the protocol's way to say that there is none, and no refusal. */
    private static Mono<AgentReply> onlyPost(Envelope envelope) {
        Problem none = Problem.of(HttpError.METHOD_NOT_ALLOWED, "This server has no event stream and no sessions.");
        return Mono.just(new AgentReply(405, response -> {
            response.getHeaders().setAllow(Set.of(HttpMethod.POST));
            return HttpReplies.json(
                    response,
                    405,
                    HttpReplies.errorBody(none, envelope.incoming().origin().requestId()));
        }));
    }

    @Override
    public String challenge() {
        return oauth.mcpChallenge();
    }

    private Mono<AgentReply> receive(Envelope envelope) {
        requireOwnOrigin(envelope.headers().getOrigin());
        JsonFields message = Json.body(envelope.body());
        if (!message.has("id") || !message.has("method")) {
            // A notification, or a response. A server that keeps no state has no use for either.
            message.text("jsonrpc", 10);
            return Mono.just(AgentReply.accepted());
        }
        JsonNode given = message.raw("id");
        if (!given.isString() && !given.isInt() && !given.isLong()) {
            throw Problem.invalid("id", "must be text or a whole number");
        }
        Object id = given.isString() ? given.asString() : given.numberValue();
        String method = message.text("method", 100);
        JsonNode params = message.has("params") ? message.raw("params") : Json.object();
        McpTransportContext context = McpOfferings.context(envelope.incoming(), envelope.body().length);
        return isOfHandshakeRevision(envelope.headers(), method, params)
                ? handshakeServer
                        .answer(context, method, id, Json.MAPPER.treeToValue(params, Object.class))
                        .map(AgentReply::ok)
                : discoveryServer.answer(context, envelope.headers(), method, id, params);
    }

    /** Any revision that the older server does not know goes to the newer, which refuses with 400 what it does not know either. */
    private static boolean isOfHandshakeRevision(HttpHeaders headers, String method, JsonNode params) {
        String revision = headers.getFirst("MCP-Protocol-Version");
        return params.at(McpDiscoveryServer.REVISION_IN_BODY).isMissingNode()
                && (revision == null || method.equals("initialize") || McpHandshakeServer.REVISIONS.contains(revision));
    }

    /** The protocol demands this against DNS rebinding. Only browsers send the header. */
    private void requireOwnOrigin(@Nullable String origin) {
        if (origin != null
                && !origin.equalsIgnoreCase(publicUrl.origin())
                && !LOOPBACK_ORIGIN.matcher(origin).matches()) {
            throw Problem.of(CallError.FORBIDDEN, "A page of another origin may not call this server.");
        }
    }
}
