package dev.memgate.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.Call;
import dev.memgate.identity.Credentials;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.TagKind;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** What a route's handler gets. */
@RequiredArgsConstructor
public final class AgentRequest {

    private final Call call;
    private final ServerHttpRequest http;
    private final Map<String, String> variables;
    private final byte[] body;
    private final long startNanos = System.nanoTime();

    public Call call() {
        return call;
    }

    /** A variable of the route's path. */
    public String path(String name) {
        String value;
        try {
            value = UriUtils.decode(requireNonNull(variables.get(name)), UTF_8);
        } catch (IllegalArgumentException e) {
            throw Problem.invalid(name, "is not correctly percent-encoded");
        }
        return JsonFields.of(Json.object().put(name, value), "").text(name, TagKind.MAX_TAG_LENGTH);
    }

    /** The query string's parameters. The values of a repeated one are joined by commas. */
    public JsonFields query() {
        ObjectNode query = Json.object();
        http.getQueryParams()
                .forEach((name, values) -> query.put(
                        name,
                        values.stream()
                                .map(value -> requireNonNullElse(value, ""))
                                .collect(Collectors.joining(","))));
        return JsonFields.of(query, "");
    }

    /** The token that made the call. */
    public String secret() {
        return requireNonNull(Credentials.bearer(http.getHeaders().getFirst(HttpHeaders.AUTHORIZATION)));
    }

    public JsonFields json() {
        return Json.body(body);
    }

    public Mono<UploadedForm> form() {
        return UploadedForm.parse(http.getHeaders(), body);
    }

    /** For the replies that report how long a search took. */
    public long elapsedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }
}
