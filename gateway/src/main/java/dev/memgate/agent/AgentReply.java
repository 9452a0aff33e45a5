package dev.memgate.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.HttpReplies;
import java.util.function.Function;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** A successful reply. JSON is written out only when it is sent, so that a large one can be written on a worker. */
public record AgentReply(int status, Function<ServerHttpResponse, Mono<Void>> sender) {

    private static final MediaType PLAIN_TEXT = new MediaType(MediaType.TEXT_PLAIN, UTF_8);

    public static AgentReply ok(Object body) {
        return json(200, body);
    }

    public static AgentReply created(Object body) {
        return json(201, body);
    }

    public static AgentReply json(int status, Object body) {
        return new AgentReply(status, response -> HttpReplies.json(response, status, body));
    }

    public static AgentReply noContent() {
        return plain(204, "");
    }

    public static AgentReply accepted() {
        return plain(202, "");
    }

    public static AgentReply text(String body) {
        return plain(200, body);
    }

    private static AgentReply plain(int status, String body) {
        return new AgentReply(
                status, response -> HttpReplies.bytes(response, status, PLAIN_TEXT, body.getBytes(UTF_8)));
    }
}
