package dev.memgate.identity.browser;

import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestIds;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.IdentityError;
import dev.memgate.identity.provider.IdentityProvider;
import dev.memgate.identity.provider.ProviderFailures;
import dev.memgate.identity.provider.ProviderGrants;
import dev.memgate.identity.provider.SignInChallenge;
import dev.memgate.identity.scim.ProvisionedPeople;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Roles;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Signing in through the identity provider, and signing out. */
@RestController
@RequiredArgsConstructor
class SignInPages {

    static final String ACTION = "session.start";

    private final Optional<IdentityProvider> provider;
    private final PageServer pages;
    private final SignInEntrance entrance;
    private final SignInAttempts attempts;
    private final BrowserSessions sessions;
    private final ProvisionedPeople people;
    private final Roles roles;
    private final ProviderGrants grants;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    @GetMapping("/auth/sign-in")
    Mono<Void> signIn(ServerWebExchange exchange) {
        return pages.serve(exchange, ACTION, visit -> {
            String next = SignInEntrance.localOrHome(visit.code("next"));
            String label = provider.map(IdentityProvider::label).orElse("");
            var model = Map.of("provider", label, "url", entrance.providerUrl(next), "contact", entrance.contact());
            return Mono.just(visit.visitor() == null ? BrowserReply.of("sign-in", model) : BrowserReply.redirect(next));
        });
    }

    @GetMapping("/auth/provider")
    Mono<Void> toProvider(ServerWebExchange exchange) {
        return pages.serve(exchange, ACTION, visit -> {
            IdentityProvider asked = provider();
            return attempts.begin(sessions.browser(exchange), SignInEntrance.localOrHome(visit.code("next")))
                    .flatMap(challenge -> explained(visit, asked.authorizationUrl(challenge)))
                    .map(BrowserReply::redirect);
        });
    }

    @GetMapping({"/login/oauth2/code/oidc", "/login/oauth2/code/github"})
    Mono<Void> fromProvider(ServerWebExchange exchange) {
        return pages.serve(exchange, ACTION, visit -> {
            String stale = "This sign-in has expired, is finished, or began in another browser.";
            return attempts.finish(sessions.browser(exchange), visit.code("state"))
                    .switchIfEmpty(Mono.error(Problem.of(IdentityError.SIGN_IN_STALE, stale)))
                    .delayUntil(attempt -> redeem(visit, attempt.challenge()).flatMap(who -> admit(visit, who)))
                    .map(attempt -> BrowserReply.redirect(attempt.next()));
        });
    }

    @PostMapping("/auth/sign-out")
    Mono<Void> signOut(ServerWebExchange exchange) {
        return pages.serve(
                exchange, "session.end", visit -> end(visit).thenReturn(BrowserReply.redirect("/auth/sign-in")));
    }

    private Mono<Void> end(BrowserRequest visit) {
        return Mono.justOrEmpty(visit.visitor())
                .map(person -> visit.event(TeamActors.of(null, person), List.of(), Map.of()))
                .flatMap(event -> sessions.end(visit.exchange())
                        .then(audit.recordInTransaction(event))
                        .as(transactions::transactional));
    }

    private Mono<IdentityProvider.SignedIn> redeem(BrowserRequest visit, SignInChallenge challenge) {
        String code = visit.code("code");
        return code.isEmpty()
                ? Mono.error(ProviderFailures.refused(visit.code("error")))
                : explained(visit, provider().redeem(challenge, code));
    }

    private Mono<Void> admit(BrowserRequest visit, IdentityProvider.SignedIn signedIn) {
        return people.admit(RequestOrigin.of(visit.exchange()), signedIn.account())
                .delayUntil(person -> sessions.start(visit.exchange(), person))
                .delayUntil(person -> grants.keep(person.id(), signedIn.grant()))
                .zipWhen(
                        person -> roles.of(person.id()),
                        (person, held) -> visit.event(TeamActors.of(null, person), List.of(), details(signedIn, held)))
                .flatMap(audit::recordInTransaction)
                .as(transactions::transactional);
    }

    private static Map<String, String> details(IdentityProvider.SignedIn signedIn, HeldRoles held) {
        return Map.of(
                "issuer", signedIn.account().issuer(),
                "subject", signedIn.account().subject(),
                "roles", held.summary(),
                "refreshToken", Boolean.toString(signedIn.grant() != null));
    }

    private IdentityProvider provider() {
        return provider.orElseThrow(() -> Problem.of(CallError.NOT_FOUND, "This gateway has no identity provider."));
    }

    private static <T> Mono<T> explained(BrowserRequest visit, Mono<T> call) {
        return call.single()
                .onErrorMap(failure -> ProviderFailures.toProblem(failure, RequestIds.of(visit.exchange())));
    }
}
