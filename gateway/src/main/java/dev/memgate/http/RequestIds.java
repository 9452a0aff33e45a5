package dev.memgate.http;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;

/** The id that ties a reply to its log lines and its audit event. Clients cannot choose it. */
public final class RequestIds {
    static final String HEADER = "x-request-id";

    private RequestIds() {}

    /** The exchange's id, which the first use makes and puts on the reply. */
    public static String of(ServerWebExchange exchange) {
        return (String) exchange.getAttributes().computeIfAbsent(HEADER, key -> assign(exchange.getResponse()));
    }

    /** Puts a new id on a reply that has no exchange. */
    public static String assign(ServerHttpResponse response) {
        String id = next();
        response.getHeaders().set(HEADER, id);
        return id;
    }

    public static String next() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}
