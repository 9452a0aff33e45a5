package dev.memgate.admin;

import dev.memgate.audit.AuditLog;
import dev.memgate.http.FailureReports;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestBodies;
import dev.memgate.http.RequestIds;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.IdentityError;
import dev.memgate.limit.CallAccounts;
import dev.memgate.limit.CallBill;
import dev.memgate.limit.CallRate;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Teams;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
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
class ApiGate implements WebFilter {

    static final String CALL = ApiCall.class.getName();

    private static final PathPattern API = PathPatternParser.defaultInstance.parse("/api/**");

    private final RequestMappingHandlerMapping routes;
    private final ApiAuthenticator authenticator;
    private final Teams teams;
    private final CallAccounts accounts;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    ApiGate(
            @Qualifier("requestMappingHandlerMapping") RequestMappingHandlerMapping routes,
            ApiAuthenticator authenticator,
            Teams teams,
            CallAccounts accounts,
            AuditLog audit,
            TransactionalOperator transactions) {
        this.routes = routes;
        this.authenticator = authenticator;
        this.teams = teams;
        this.accounts = accounts;
        this.audit = audit;
        this.transactions = transactions;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        if (!API.matches(exchange.getRequest().getPath().pathWithinApplication())) {
            return chain.filter(exchange);
        }
        return authenticator
                .of(exchange)
                .flatMap(requester ->
                        declaration(exchange).flatMap(allowed -> admit(exchange, requester, allowed, chain)))
                .onErrorResume(failure -> !exchange.getResponse().isCommitted(), failure -> refuse(exchange, failure));
    }

    private Mono<Allowed> declaration(ServerWebExchange exchange) {
        return routes.getHandler(exchange)
                .onErrorComplete(ResponseStatusException.class)
                .ofType(HandlerMethod.class)
                .mapNotNull(route -> route.getMethodAnnotation(Allowed.class))
                .switchIfEmpty(Mono.error(Problem.of(CallError.UNKNOWN_ROUTE, "The admin API has no such route.")));
    }

    private Mono<Void> admit(
            ServerWebExchange exchange, ApiRequester requester, Allowed allowed, WebFilterChain chain) {
        return Mono.justOrEmpty(ApiCall.pathVariables(exchange).get("team"))
                .flatMap(teams::named)
                .singleOptional()
                .flatMap(team -> {
                    var call = new ApiCall(
                            exchange,
                            requester,
                            authenticator,
                            allowed.action(),
                            team.orElse(null),
                            audit,
                            transactions);
                    exchange.getAttributes().put(CALL, call);
                    authenticator.requireIntent(exchange, requester);
                    return accounts.billed(
                            requester.accountId(),
                            requester.payingTeam(team.orElse(null)),
                            CallBill.count(CallRate.API_CALL)
                                    .then(CallBill.hold(RequestBodies.overhead(exchange.getRequest())))
                                    .then(Mono.defer(
                                            () -> Arrays.stream(allowed.to()).anyMatch(call::is)
                                                    ? chain.filter(exchange)
                                                    : Mono.error(forbidden(allowed)))));
                });
    }

    private static Problem forbidden(Allowed allowed) {
        String who = Arrays.stream(allowed.to()).map(RouteAudience::description).collect(Collectors.joining(" or "));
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
