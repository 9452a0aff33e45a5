package dev.memgate.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.Replies;
import dev.memgate.input.Json;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** A successful reply, already written out so that a large one is not serialised on an event loop. */
public final class Reply {

    private static final MediaType PLAIN_TEXT = new MediaType(MediaType.TEXT_PLAIN, UTF_8);

    private final int status;
    private final MediaType type;
    private final byte[] body;

    private Reply(int status, MediaType type, byte[] body) {
        this.type = type;
        this.status = status;
        this.body = body;
    }

    public static Reply ok(JsonNode body) {
        return new Reply(200, MediaType.APPLICATION_JSON, Json.MAPPER.writeValueAsBytes(body));
    }

    public static Reply created(JsonNode body) {
        return new Reply(201, MediaType.APPLICATION_JSON, Json.MAPPER.writeValueAsBytes(body));
    }

    public static Reply noContent() {
        return new Reply(204, MediaType.APPLICATION_JSON, new byte[0]);
    }

    public static Reply accepted() {
        return new Reply(202, PLAIN_TEXT, new byte[0]);
    }

    public static Reply text(String body) {
        return new Reply(200, PLAIN_TEXT, body.getBytes(UTF_8));
    }

    int status() {
        return status;
    }

    Mono<Void> send(ServerHttpResponse response) {
        return Replies.bytes(response, status, type, body);
    }
}
