package dev.memgate.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.database.DatabaseHeartbeat;
import dev.memgate.identity.Credentials;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.settings.LogQueue;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Prometheus metrics. They name teams, so they have a token of their own, which opens nothing else. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 2)
class MetricsRoute implements WebFilter {

    private static final String TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry;
    private final @Nullable String token;

    MetricsRoute(PrometheusMeterRegistry registry, MetricsSettings settings, DatabaseHeartbeat database) {
        this.registry = registry;
        this.token = settings.token();
        Gauge.builder("memgate.database.up", () -> database.isUp() ? 1 : 0)
                .description("Whether the database answers")
                .register(registry);
        FunctionCounter.builder("memgate.log.dropped", this, route -> (double) LogQueue.dropped())
                .description("Log lines dropped because standard output was not read in time")
                .register(registry);
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (!request.getPath().value().equals("/metrics")
                || !request.getMethod().equals(HttpMethod.GET)) {
            return chain.filter(exchange);
        }
        if (token == null) {
            return Mono.error(Problem.of(
                    CallError.UNKNOWN_ROUTE, "Metrics are off until " + MetricsSettings.VARIABLE + " is set."));
        }
        String given = Credentials.bearer(request.getHeaders().getFirst(HttpHeaders.AUTHORIZATION));
        if (given == null || !Credentials.same(given, token)) {
            return Mono.error(Problem.of(HttpError.METRICS_TOKEN_REQUIRED, "The metrics token is missing or wrong."));
        }
        ServerHttpResponse response = exchange.getResponse();
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, TEXT_FORMAT);
        response.getHeaders().setCacheControl("no-store");
        // Some of the JVM's gauges read files.
        return response.writeWith(Mono.fromSupplier(() -> registry.scrape().getBytes(UTF_8))
                .subscribeOn(Schedulers.boundedElastic())
                .map(response.bufferFactory()::wrap));
    }
}
