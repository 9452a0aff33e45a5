package dev.memgate.identity.browser;

import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestIds;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.SignInError;
import dev.memgate.identity.provider.IdentityProvider;
import dev.memgate.identity.provider.ProviderFailures;
import dev.memgate.identity.provider.ProviderGrants;
import dev.memgate.identity.provider.SignInChallenge;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Members;
import dev.memgate.team.Roles;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Signing in through the identity provider, and signing out. */
@RestController
class SignInPages {

    static final String ACTION = "session.start";

    private final @Nullable IdentityProvider provider;
    private final PageServer pages;
    private final SignInEntrance entrance;
    private final SignInAttempts attempts;
    private final BrowserSessions sessions;
    private final Members members;
    private final Roles roles;
    private final ProviderGrants grants;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    SignInPages(
            Optional<IdentityProvider> provider,
            PageServer pages,
            SignInEntrance entrance,
            SignInAttempts attempts,
            BrowserSessions sessions,
            Members members,
            Roles roles,
            ProviderGrants grants,
            AuditLog audit,
            TransactionalOperator transactions) {
        this.provider = provider.orElse(null);
        this.pages = pages;
        this.entrance = entrance;
        this.attempts = attempts;
        this.sessions = sessions;
        this.members = members;
        this.roles = roles;
        this.grants = grants;
        this.audit = audit;
        this.transactions = transactions;
    }

    @GetMapping("/auth/sign-in")
    Mono<Void> signIn(ServerWebExchange exchange) {
        return pages.serve(exchange, ACTION, visit -> {
            String next = SignInEntrance.localOrHome(visit.code("next"));
            return Mono.just(
                    visit.visitor() != null
                            ? BrowserReply.redirect(next)
                            : BrowserReply.of(
                                    "sign-in",
                                    Map.of(
                                            "provider", provider == null ? "" : provider.label(),
                                            "url", entrance.providerUrl(next),
                                            "contact", entrance.contact())));
        });
    }

    @GetMapping("/auth/provider")
    Mono<Void> toProvider(ServerWebExchange exchange) {
        return pages.serve(exchange, ACTION, visit -> {
            IdentityProvider asked = provider();
            return attempts.begin(sessions.browser(exchange), SignInEntrance.localOrHome(visit.code("next")))
                    .flatMap(challenge -> inWords(visit, asked.authorizationUrl(challenge)))
                    .map(BrowserReply::redirect);
        });
    }

    @GetMapping({"/login/oauth2/code/oidc", "/login/oauth2/code/github"})
    Mono<Void> fromProvider(ServerWebExchange exchange) {
        return pages.serve(
                exchange,
                ACTION,
                visit -> attempts.finish(sessions.browser(exchange), visit.code("state"))
                        .switchIfEmpty(Mono.error(Problem.of(
                                SignInError.SIGN_IN_STALE,
                                "This sign-in has expired, is finished, or began in another browser.")))
                        .flatMap(attempt -> redeem(visit, attempt.challenge())
                                .flatMap(signedIn -> admit(visit, signedIn))
                                .thenReturn(BrowserReply.redirect(attempt.next()))));
    }

    @PostMapping("/auth/sign-out")
    Mono<Void> signOut(ServerWebExchange exchange) {
        return pages.serve(
                exchange,
                "session.end",
                visit -> Mono.justOrEmpty(visit.visitor())
                        .flatMap(person -> sessions.end(exchange)
                                .then(audit.recordInTransaction(
                                        visit.event(TeamActors.of(null, person), List.of(), Map.of())))
                                .as(transactions::transactional))
                        .thenReturn(BrowserReply.redirect("/auth/sign-in")));
    }

    private Mono<IdentityProvider.SignedIn> redeem(BrowserRequest visit, SignInChallenge challenge) {
        String code = visit.code("code");
        return code.isEmpty()
                ? Mono.error(ProviderFailures.refused(visit.code("error")))
                : inWords(visit, provider().redeem(challenge, code));
    }

    private Mono<Void> admit(BrowserRequest visit, IdentityProvider.SignedIn signedIn) {
        return members.admit(signedIn.account())
                .delayUntil(person -> sessions.start(visit.exchange(), person))
                .delayUntil(person -> grants.keep(person.id(), signedIn.grant()))
                .flatMap(person -> roles.of(person.id())
                        .flatMap(rights -> audit.recordInTransaction(visit.event(
                                TeamActors.of(null, person),
                                List.of(),
                                Map.of(
                                        "issuer", signedIn.account().issuer(),
                                        "subject", signedIn.account().subject(),
                                        "roles", rights.summary(),
                                        "refreshToken", Boolean.toString(signedIn.grant() != null))))))
                .as(transactions::transactional);
    }

    private IdentityProvider provider() {
        if (provider == null) {
            throw Problem.of(CallError.NOT_FOUND, "This gateway has no identity provider.");
        }
        return provider;
    }

    private static <T> Mono<T> inWords(BrowserRequest visit, Mono<T> call) {
        return call.single()
                .onErrorMap(failure -> ProviderFailures.toProblem(failure, RequestIds.of(visit.exchange())));
    }
}
