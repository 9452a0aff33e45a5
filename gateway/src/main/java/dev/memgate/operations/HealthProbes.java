package dev.memgate.operations;

import dev.memgate.database.DatabaseHeartbeat;
import dev.memgate.database.PostgresServer;
import dev.memgate.http.HttpReplies;
import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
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
    private final PostgresServer server;
    private final ApplicationAvailability availability;

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        String path = exchange.getRequest().getPath().value();
        HttpMethod method = exchange.getRequest().getMethod();
        boolean reads = method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD);
        if (!reads || !(path.equals(READINESS) || path.equals(LIVENESS))) {
            return chain.filter(exchange);
        }
        Problem problem = path.equals(READINESS) ? whyNotReady() : null;
        return problem != null
                ? HttpReplies.problem(exchange, problem)
                : HttpReplies.json(exchange, 200, Json.object().put("status", "ok"));
    }

    private @Nullable Problem whyNotReady() {
        DatabaseHeartbeat.Trouble trouble = database.trouble();
        if (trouble != null) {
            return Problem.of(
                    CallError.DATABASE_UNAVAILABLE,
                    (server.isDiskFull() ? DatabaseHeartbeat.Trouble.DISK_FULL : trouble).cause);
        }
        // The server listens before the last steps of start-up, and those can still fail.
        return availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC
                ? null
                : Problem.of(CallError.BUSY, "The gateway is starting or stopping.");
    }
}
