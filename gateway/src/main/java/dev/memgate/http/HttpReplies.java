package dev.memgate.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.ErrorCode;
import dev.memgate.memory.Problem;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.IntConsumer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;
import tools.jackson.databind.node.ObjectNode;

/** Writes JSON replies and errors. */
public final class HttpReplies {

    /** What a 401 says in WWW-Authenticate, unless its route has said more. */
    public static final String CHALLENGE = "Bearer realm=\"memgate\"";

    private static final int WRITTEN_ON_EVENT_LOOP = 256 * 1024;

    /** Until it has been read, a reply is held as bytes and as the objects that they were written from. */
    private static final long COPIES_OF_REPLY = 2;

    private HttpReplies() {}

    public static Mono<Void> json(ServerWebExchange exchange, int status, Object body) {
        return json(exchange.getResponse(), status, body);
    }

    /** Writes the body out on this thread, unless it proves large, and then starts again on a worker. */
    public static Mono<Void> json(ServerHttpResponse response, int status, Object body) {
        return Mono.deferContextual(context -> {
            byte[] small;
            try {
                small = serialise(body, size -> {
                    if (size > WRITTEN_ON_EVENT_LOOP) {
                        throw Problem.of(CallError.TOO_LARGE, "The reply is too large to write on an event loop.");
                    }
                });
            } catch (RuntimeException largeOrFaulty) {
                return Mono.using(
                        HeldBytes.ofRequest(context)::another,
                        held -> Mono.fromSupplier(() -> serialise(body, size -> held.growTo(COPIES_OF_REPLY * size)))
                                .subscribeOn(Schedulers.boundedElastic())
                                .flatMap(large -> send(response, status, MediaType.APPLICATION_JSON, large, context)));
            }
            return bytes(response, status, MediaType.APPLICATION_JSON, small);
        });
    }

    public static Mono<Void> bytes(ServerHttpResponse response, int status, MediaType type, byte[] body) {
        return Mono.deferContextual(context -> {
            HeldBytes.ofRequest(context).addAnyway(COPIES_OF_REPLY * body.length);
            return send(response, status, type, body, context);
        });
    }

    private static byte[] serialise(Object body, IntConsumer beforeGrowingTo) {
        var written = new GrowingBody(beforeGrowingTo);
        Json.MAPPER.writeValue(written, body);
        return written.joined();
    }

    private static Mono<Void> send(
            ServerHttpResponse response, int status, MediaType type, byte[] body, ContextView context) {
        response.setRawStatusCode(status);
        response.getHeaders().setCacheControl("no-store");
        if (status == 204) {
            return response.setComplete();
        }
        response.getHeaders().setContentType(type);
        response.getHeaders().set("x-content-type-options", "nosniff");
        return status < 400 && StreamedTexts.anyIn(context)
                ? ReplyWriter.texts(response, Flux.just(new String(body, UTF_8)))
                : ReplyWriter.bytes(response, ByteBuffer.wrap(body));
    }

    public static Mono<Void> problem(ServerWebExchange exchange, Problem problem) {
        return problem(exchange.getResponse(), problem, errorBody(problem, RequestIds.of(exchange)));
    }

    public static Mono<Void> problem(ServerHttpResponse response, Problem problem, Object body) {
        setProblemHeaders(response, problem);
        return bytes(
                response, problem.error().status(), MediaType.APPLICATION_JSON, Json.MAPPER.writeValueAsBytes(body));
    }

    /** For a refusal that is sent without Spring. */
    public static FullHttpResponse wholeProblem(Problem problem, Object body, String requestId) {
        byte[] bytes = Json.MAPPER.writeValueAsBytes(body);
        var response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(problem.error().status()),
                Unpooled.wrappedBuffer(bytes));
        response.headers()
                .set(RequestIds.HEADER, requestId)
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                .set("x-content-type-options", "nosniff")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, bytes.length);
        Duration wait = problem.retryAfter();
        if (wait != null) {
            response.headers().set(HttpHeaderNames.RETRY_AFTER, wholeSeconds(wait));
        }
        return response;
    }

    private static String wholeSeconds(Duration wait) {
        return Long.toString(Math.max(1, wait.plusMillis(999).toSeconds()));
    }

    public static void setProblemHeaders(ServerHttpResponse response, Problem problem) {
        HttpHeaders headers = response.getHeaders();
        Duration wait = problem.retryAfter();
        if (wait != null) {
            headers.set(HttpHeaders.RETRY_AFTER, wholeSeconds(wait));
        }
        if (problem.error().status() == 401 && !headers.containsHeader(HttpHeaders.WWW_AUTHENTICATE)) {
            headers.set(HttpHeaders.WWW_AUTHENTICATE, CHALLENGE);
        }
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
                        problem.message() + " " + error.advice() + " (" + error.code() + ", request " + requestId
                                + ")");
        return problem.field() == null ? body : body.put("field", problem.field());
    }
}
