package dev.memgate.http;

import dev.memgate.input.Json;
import dev.memgate.memory.ErrorCode;
import dev.memgate.memory.Problem;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Writes JSON replies and errors. */
public final class HttpReplies {

    private HttpReplies() {}

    public static Mono<Void> json(ServerWebExchange exchange, int status, Object body) {
        return json(exchange, status, Json.MAPPER.writeValueAsBytes(body));
    }

    public static Mono<Void> json(ServerWebExchange exchange, int status, byte[] body) {
        return bytes(exchange, status, MediaType.APPLICATION_JSON, body);
    }

    public static Mono<Void> bytes(ServerWebExchange exchange, int status, MediaType type, byte[] body) {
        RequestIds.of(exchange);
        return bytes(exchange.getResponse(), status, type, body);
    }

    public static Mono<Void> bytes(ServerHttpResponse response, int status, MediaType type, byte[] body) {
        response.setRawStatusCode(status);
        response.getHeaders().setCacheControl("no-store");
        if (status == 204) {
            return response.setComplete();
        }
        response.getHeaders().setContentType(type);
        response.getHeaders().set("x-content-type-options", "nosniff");
        return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
    }

    public static Mono<Void> problem(ServerWebExchange exchange, Problem problem) {
        return problem(exchange.getResponse(), problem, errorBody(problem, RequestIds.of(exchange)));
    }

    public static Mono<Void> problem(ServerHttpResponse response, Problem problem, Object body) {
        HttpHeaders headers = response.getHeaders();
        Duration wait = problem.retryAfter();
        if (wait != null) {
            headers.set(
                    HttpHeaders.RETRY_AFTER,
                    Long.toString(Math.max(1, wait.plusMillis(999).toSeconds())));
        }
        if (problem.error().status() == 401) {
            headers.set(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"memgate\"");
        }
        return bytes(
                response, problem.error().status(), MediaType.APPLICATION_JSON, Json.MAPPER.writeValueAsBytes(body));
    }

    /** The SDKs show only {@code message}, so it repeats everything that a person needs. */
    public static ObjectNode errorBody(Problem problem, String requestId) {
        ErrorCode error = problem.error();
        ObjectNode body = Json.object()
                .put("error", problem.message())
                .put("details", error.advice())
                .put("code", error.code())
                .put("requestId", requestId)
                .put(
                        "message",
                        "%s %s (%s, request %s)".formatted(problem.message(), error.advice(), error.code(), requestId));
        return problem.field() == null ? body : body.put("field", problem.field());
    }
}
