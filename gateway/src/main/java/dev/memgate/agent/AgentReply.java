package dev.memgate.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.HttpReplies;
import dev.memgate.input.Json;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** A successful reply, already written out so that a large one is not serialised on an event loop. */
public final class AgentReply {

    private static final MediaType PLAIN_TEXT = new MediaType(MediaType.TEXT_PLAIN, UTF_8);

    private final int status;
    private final MediaType type;
    private final byte[] body;

    private AgentReply(int status, MediaType type, byte[] body) {
        this.type = type;
        this.status = status;
        this.body = body;
    }

    public static AgentReply ok(Object body) {
        return new AgentReply(200, MediaType.APPLICATION_JSON, Json.MAPPER.writeValueAsBytes(body));
    }

    public static AgentReply created(Object body) {
        return new AgentReply(201, MediaType.APPLICATION_JSON, Json.MAPPER.writeValueAsBytes(body));
    }

    public static AgentReply noContent() {
        return new AgentReply(204, MediaType.APPLICATION_JSON, new byte[0]);
    }

    public static AgentReply accepted() {
        return new AgentReply(202, PLAIN_TEXT, new byte[0]);
    }

    public static AgentReply text(String body) {
        return new AgentReply(200, PLAIN_TEXT, body.getBytes(UTF_8));
    }

    int status() {
        return status;
    }

    Mono<Void> send(ServerHttpResponse response) {
        return HttpReplies.bytes(response, status, type, body);
    }
}
