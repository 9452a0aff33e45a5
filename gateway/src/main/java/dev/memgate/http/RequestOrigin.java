package dev.memgate.http;

import dev.memgate.guard.SecretDetectors;
import dev.memgate.input.InputText;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;

/**
 * What a request says about itself, for the record. None of it is trusted or decides anything.
 *
 * @param source the client's own {@code x-sm-source} claim
 */
public record RequestOrigin(
        String requestId,
        @Nullable String address,
        @Nullable String source,
        @Nullable String clientVersion) {

    private static final int MAX_LENGTH = 128;
    private static final int MAX_INSPECTED = 1024;

    public static RequestOrigin of(ServerWebExchange exchange) {
        return of(exchange.getRequest(), RequestIds.of(exchange));
    }

    public static RequestOrigin of(ServerHttpRequest request, String requestId) {
        var peer = request.getRemoteAddress();
        return new RequestOrigin(
                requestId,
                peer == null ? null : peer.getHostString(),
                header(request, "x-sm-source"),
                header(request, HttpHeaders.USER_AGENT));
    }

    /** For work that no request started, such as applying the teams file. */
    public static RequestOrigin gateway() {
        return new RequestOrigin(UUID.randomUUID().toString(), null, null, null);
    }

    private static @Nullable String header(ServerHttpRequest request, String name) {
        String value = request.getHeaders().getFirst(name);
        if (value == null || value.isBlank()) {
            return null;
        }
        return InputText.cut(
                SecretDetectors.redact(InputText.cut(InputText.repair(value.strip()), MAX_INSPECTED)), MAX_LENGTH);
    }
}
