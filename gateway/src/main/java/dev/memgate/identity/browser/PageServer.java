package dev.memgate.identity.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.FailureReports;
import dev.memgate.http.FormFields;
import dev.memgate.http.RequestIds;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.IdentityError;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.ErrorCode;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.TeamActors;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Serves every page: it finds the visitor, checks a form's CSRF token, records a refusal and sets the headers. */
@Component
@RequiredArgsConstructor
public class PageServer {

    private static final String POLICY =
            "default-src 'none'; script-src %s; style-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action 'self' %s";
    private static final MediaType HTML = new MediaType(MediaType.TEXT_HTML, UTF_8);

    private final BrowserSessions sessions;
    private final StrangerThrottle throttle;
    private final PageTemplates templates;
    private final AuditLog audit;

    public Mono<Void> serve(
            ServerWebExchange exchange, String action, Function<BrowserRequest, Mono<BrowserReply>> route) {
        return sessions.person(exchange)
                .doOnNext(throttle::admit)
                .switchIfEmpty(Mono.fromRunnable(() -> throttle.admit(exchange)))
                .singleOptional()
                .flatMap(found -> {
                    Member visitor = found.orElse(null);
                    return fields(exchange)
                            .delayUntil(fields -> visitor == null ? Mono.empty() : confirm(exchange))
                            .flatMap(fields -> route.apply(new BrowserRequest(exchange, fields, visitor, action)))
                            .single()
                            .onErrorResume(failure -> refuse(exchange, visitor, action, failure))
                            .flatMap(page -> send(exchange, visitor, page));
                })
                .onErrorResume(
                        failure -> refuse(exchange, null, action, failure).flatMap(page -> send(exchange, null, page)));
    }

    private Mono<JsonFields> fields(ServerWebExchange exchange) {
        ServerHttpRequest request = exchange.getRequest();
        if (!request.getMethod().equals(HttpMethod.POST)) {
            return Mono.fromSupplier(() -> FormFields.query(request));
        }
        String header = request.getHeaders().getFirst(BrowserSessions.CSRF_HEADER);
        return FormFields.body(request)
                .doOnNext(form -> sessions.requireCsrfToken(
                        exchange, form.has("csrf") ? form.raw("csrf").asString() : header));
    }

    /** Checks the session again, since a slow sender could otherwise submit a form after it has ended. */
    private Mono<Member> confirm(ServerWebExchange exchange) {
        return exchange.getRequest().getMethod().equals(HttpMethod.POST)
                ? sessions.person(exchange)
                        .switchIfEmpty(
                                Mono.error(Problem.of(IdentityError.SIGN_IN_STALE, "You are no longer signed in.")))
                : Mono.empty();
    }

    private Mono<BrowserReply> refuse(
            ServerWebExchange exchange, @Nullable Member visitor, String action, Throwable failure) {
        RequestOrigin origin = RequestOrigin.of(exchange);
        Problem problem = FailureReports.toProblem(failure, origin.requestId());
        ErrorCode error = problem.error();
        Duration wait = problem.retryAfter();
        if (wait != null) {
            exchange.getResponse().getHeaders().set(HttpHeaders.RETRY_AFTER, Long.toString(wait.toSeconds() + 1));
        }
        String advice = wait == null ? error.advice() : "Try again in %d min.".formatted(wait.toMinutes() + 1);
        var model = Map.of(
                "message",
                problem.message(),
                "advice",
                advice,
                "code",
                error.code(),
                "requestId",
                origin.requestId(),
                "wrongDeviceCode",
                error == IdentityError.DEVICE_CODE_UNKNOWN);
        BrowserReply page = BrowserReply.of("error", model).withStatus(error.status());
        if (visitor == null) {
            audit.countUnauthenticated(origin, error.code());
            return Mono.just(page);
        }
        var event = AuditEvent.of(origin, TeamActors.of(null, visitor), action, error.code(), List.of(), Map.of());
        return audit.record(event).onErrorComplete().thenReturn(page);
    }

    private Mono<Void> send(ServerWebExchange exchange, @Nullable Member visitor, BrowserReply page) {
        RequestIds.of(exchange);
        ServerHttpResponse response = exchange.getResponse();
        response.setRawStatusCode(page.status());
        HttpHeaders headers = response.getHeaders();
        headers.setCacheControl("no-store");
        headers.set(
                "Content-Security-Policy",
                POLICY.formatted(templates.scriptSource(), page.formTarget()).strip());
        headers.set("Referrer-Policy", "no-referrer");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("X-Frame-Options", "DENY");
        if (!page.location().isEmpty()) {
            headers.set(HttpHeaders.LOCATION, page.location());
            return response.setComplete();
        }
        var model = new HashMap<String, Object>(page.model());
        model.put("script", templates.script());
        model.put("signsInByLink", visitor != null && visitor.signsInByLink());
        model.put("visitor", visitor == null ? "" : visitor.name());
        // A refused cross-site POST comes without the cookie. Giving it a new one would sign its owner out.
        model.put("csrf", visitor == null && page.status() >= 400 ? "" : sessions.csrfToken(exchange));
        headers.setContentType(HTML);
        byte[] html = templates.render(page.template(), model).getBytes(UTF_8);
        return response.writeWith(Mono.just(response.bufferFactory().wrap(html)));
    }
}
