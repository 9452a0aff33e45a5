package dev.memgate.admin;

import static java.util.Objects.requireNonNull;

import dev.memgate.audit.AuditLog;
import dev.memgate.http.FailureReports;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestBodies;
import dev.memgate.http.RequestIds;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.IdentityError;
import dev.memgate.limit.CallAccounts;
import dev.memgate.limit.CallBill;
import dev.memgate.limit.CallRates;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Team;
import dev.memgate.team.Teams;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** Stands before every {@code /api} route: who is calling, whether the route allows them, and the record of a refusal. */
@Component
@RequiredArgsConstructor
class ApiGate implements WebFilter {

    static final String CALL = ApiCall.class.getName();

    private static final PathPattern API = PathPatternParser.defaultInstance.parse("/api/**");

    private final RequestMappingHandlerMapping requestMappingHandlerMapping;
    private final ApiAuthenticator authenticator;
    private final Teams teams;
    private final CallAccounts accounts;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        if (!API.matches(exchange.getRequest().getPath().pathWithinApplication())) {
            return chain.filter(exchange);
        }
        return authenticator
                .of(exchange)
                .flatMap(requester -> route(exchange)
                        .flatMap(route -> team(exchange)
                                .flatMap(team -> serve(exchange, chain, requester, route, team.orElse(null)))))
                .onErrorResume(failure -> !exchange.getResponse().isCommitted(), failure -> refuse(exchange, failure));
    }

    private Mono<HandlerMethod> route(ServerWebExchange exchange) {
        return requestMappingHandlerMapping
                .getHandler(exchange)
                .onErrorComplete(ResponseStatusException.class)
                .ofType(HandlerMethod.class)
                .filter(route -> route.hasMethodAnnotation(Allowed.class))
                .switchIfEmpty(Mono.error(Problem.of(CallError.UNKNOWN_ROUTE, "The admin API has no such route.")));
    }

    private Mono<Optional<Team>> team(ServerWebExchange exchange) {
        return Mono.justOrEmpty(ApiCall.pathVariables(exchange).get("team"))
                .flatMap(teams::named)
                .singleOptional();
    }

    private Mono<Void> serve(
            ServerWebExchange exchange,
            WebFilterChain chain,
            ApiRequester who,
            HandlerMethod route,
            @Nullable Team team) {
        Allowed allowed = requireNonNull(route.getMethodAnnotation(Allowed.class));
        String action =
                requireNonNull(route.getMethodAnnotation(RequestMapping.class)).name();
        var call = new ApiCall(exchange, who, authenticator, action, team, audit, transactions);
        exchange.getAttributes().put(CALL, call);
        authenticator.requireIntent(exchange, who);
        boolean admitted = Arrays.stream(allowed.value()).anyMatch(call::is);
        Mono<Void> steps = CallBill.count(CallRates.Kind.API_CALLS)
                .then(CallBill.hold(RequestBodies.overhead(exchange.getRequest())))
                .then(Mono.defer(() -> admitted ? chain.filter(exchange) : Mono.error(forbidden(allowed))));
        return accounts.billed(who.accountId(), who.payingTeam(team), steps);
    }

    private static Problem forbidden(Allowed allowed) {
        String who =
                Arrays.stream(allowed.value()).map(RouteAudience::description).collect(Collectors.joining(" or "));
        return Problem.of(CallError.FORBIDDEN, "Only " + who + " may do that.");
    }

    private Mono<Void> refuse(ServerWebExchange exchange, Throwable failure) {
        Problem problem = FailureReports.toProblem(failure, RequestIds.of(exchange));
        Mono<Void> reply = Mono.defer(() -> HttpReplies.problem(exchange, problem));
        ApiCall call = exchange.getAttribute(CALL);
        if (call == null) {
            if (problem.error() instanceof IdentityError) {
                audit.countUnauthenticated(
                        RequestOrigin.of(exchange), problem.error().code());
            }
            return reply;
        }
        if (problem.error() == CallError.DATABASE_UNAVAILABLE) {
            return reply;
        }
        // A refusal gives nothing away, so it is sent even if it cannot be recorded.
        return call.recordRefusal(problem).onErrorComplete().then(reply);
    }
}
