package dev.memgate.http;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.memory.Problem;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Gives every reply a request id, and logs server errors, or at debug level every call. The audit log has the rest. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 1)
public class RequestLog implements WebFilter {

    /** The fixed words at the start of a route. What follows them can be a tag, an id or a sign-in code. */
    private static final Pattern AREA = Pattern.compile("^(/(v\\d|api|auth|hooks))?(/[a-z-]{1,20}(?=/|$))?");

    /** Operators' alerts select lines by this name. */
    private static final Logger log = LoggerFactory.getLogger("dev.memgate.operations.RequestLog");

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        long start = System.nanoTime();
        RequestIds.of(exchange);
        exchange.getResponse().beforeCommit(() -> {
            HttpStatusCode status = requireNonNullElse(exchange.getResponse().getStatusCode(), HttpStatus.OK);
            write(exchange.getRequest(), RequestIds.of(exchange), status.value(), start);
            return Mono.empty();
        });
        return chain.filter(exchange);
    }

    /** For a reply that failed after its status had gone out. */
    static void brokenOff(ServerHttpResponse response, Throwable failure) {
        String requestId = String.valueOf(response.getHeaders().getFirst(RequestIds.HEADER));
        Problem problem = FailureReports.toProblem(failure, requestId);
        log.atLevel(problem.error().status() >= 500 ? Level.WARN : Level.DEBUG)
                .addKeyValue("requestId", requestId)
                .log("A reply was broken off: {}", problem.message());
    }

    /** For a call that passes no filter. */
    public static void write(ServerHttpRequest request, String requestId, int status, long start) {
        Level level = status >= 500 ? Level.WARN : Level.DEBUG;
        if (log.isEnabledForLevel(level)) {
            Matcher area = AREA.matcher(request.getPath().value());
            log.atLevel(level)
                    .addKeyValue("requestId", requestId)
                    .addKeyValue("method", request.getMethod())
                    .addKeyValue("route", area.find() ? area.group() : "")
                    .addKeyValue("status", status)
                    .addKeyValue("millis", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start))
                    .log("Answered");
        }
    }
}
