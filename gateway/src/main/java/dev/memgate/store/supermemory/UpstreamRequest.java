package dev.memgate.store.supermemory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import dev.memgate.limit.BudgetLane;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/** One v5 request within a namespace, and how to read its reply. */
final class UpstreamRequest<T> {

    private static final int MAX_REPLY_BYTES = 8 << 20;
    private static final int MAX_CONTENT_REPLY_BYTES = 32 << 20;
    private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(30);

    @SuppressWarnings("ArrayRecordComponent") // Passed once and never compared.
    record Body(String contentType, byte[] bytes) {}

    final String operation;
    final BudgetLane lane;
    final HttpMethod method;
    final String path;
    final Function<byte[], T> reader;

    @Nullable
    Body body;

    int maxReplyBytes = MAX_REPLY_BYTES;

    /** Null for the share of the recall deadline that a read gets. */
    @Nullable
    Duration timeout;

    /** The result when the upstream has no such namespace, document or memory; null when that is a failure. */
    @Nullable
    Mono<T> whenMissing;

    /** Results for statuses that are no failure of this call. */
    final Map<Integer, Mono<T>> tolerated = new HashMap<>();

    /**
     * A call with no body yet.
     *
     * @param operation a constant, since it labels metrics
     * @param path below the namespace, with ids passed through {@link #segment}
     * @param reader throws whatever it likes at a reply of the wrong shape
     */
    UpstreamRequest(String operation, BudgetLane lane, HttpMethod method, String path, Function<JsonNode, T> reader) {
        this(bytes -> reader.apply(Json.reply(bytes)), operation, lane, method, path);
    }

    private UpstreamRequest(
            Function<byte[], T> reader, String operation, BudgetLane lane, HttpMethod method, String path) {
        this.operation = operation;
        this.lane = lane;
        this.method = method;
        this.path = path;
        this.reader = reader;
        this.timeout = lane == BudgetLane.RECALL ? null : WRITE_TIMEOUT;
    }

    /** A recall whose reply is read token by token. */
    static <T> UpstreamRequest<T> streamed(
            String operation, HttpMethod method, String path, Function<JsonParser, T> reader) {
        return new UpstreamRequest<>(bytes -> Json.reply(bytes, reader), operation, BudgetLane.RECALL, method, path);
    }

    UpstreamRequest<T> with(JsonNode json) {
        return with(new Body("application/json", Json.MAPPER.writeValueAsBytes(json)));
    }

    UpstreamRequest<T> with(Body content) {
        body = content;
        return this;
    }

    UpstreamRequest<T> within(Duration time) {
        timeout = time;
        return this;
    }

    UpstreamRequest<T> carryingContent() {
        maxReplyBytes = MAX_CONTENT_REPLY_BYTES;
        return this;
    }

    UpstreamRequest<T> ifMissing(Mono<T> result) {
        whenMissing = result;
        return this;
    }

    UpstreamRequest<T> ifStatus(int status, Mono<T> result) {
        tolerated.put(status, result);
        return this;
    }

    /** Percent-encodes an id, so that nothing in it can change the route. */
    static String segment(String id) {
        return UriUtils.encode(id, UTF_8);
    }
}
