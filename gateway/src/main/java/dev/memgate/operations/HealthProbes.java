package dev.memgate.operations;

import dev.memgate.database.DatabaseHeartbeat;
import dev.memgate.http.HttpReplies;
import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import lombok.RequiredArgsConstructor;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Readiness and liveness. Neither looks at an upstream: captures must still be taken while one is down. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
@RequiredArgsConstructor
class HealthProbes implements WebFilter {

    static final String READINESS = "/v3/health";
    static final String LIVENESS = "/livez";

    private final DatabaseHeartbeat database;

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        String path = exchange.getRequest().getPath().value();
        HttpMethod method = exchange.getRequest().getMethod();
        boolean reads = method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD);
        if (!reads || !(path.equals(READINESS) || path.equals(LIVENESS))) {
            return chain.filter(exchange);
        }
        if (path.equals(READINESS) && !database.isUp()) {
            return HttpReplies.problem(
                    exchange, Problem.of(CallError.DATABASE_UNAVAILABLE, "The gateway's database is not available."));
        }
        return HttpReplies.json(exchange, 200, Json.object().put("status", "ok"));
    }
}
