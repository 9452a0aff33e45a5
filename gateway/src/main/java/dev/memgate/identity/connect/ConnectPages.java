package dev.memgate.identity.connect;

import dev.memgate.http.PublicUrl;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.browser.BrowserReply;
import dev.memgate.identity.browser.BrowserRequest;
import dev.memgate.identity.browser.PageServer;
import dev.memgate.identity.browser.SignInEntrance;
import dev.memgate.team.NameRules;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The browser login that the plugins already have: they open a page, and wait on a loopback port for a token. */
@RestController
@RequiredArgsConstructor
class ConnectPages {

    private static final String ACTION = "token.issue";
    /** Consent is not offered when the plugin would be gone before anybody could read the page and click. */
    private static final Duration TIME_TO_CLICK = Duration.ofSeconds(3);

    private static final BrowserReply TOO_LATE = BrowserReply.notice(
            "Run the login again",
            "Claude Code waits only 25 seconds, and has stopped listening. You are signed in now, so the next try takes"
                    + " one click.");

    private final PageServer pages;
    private final SignInEntrance entrance;
    private final TokenConsents consents;
    private final MachineNames machines;
    private final PublicUrl publicUrl;
    private final TransactionalOperator transactions;
    private final Clock clock;

    @GetMapping({"/auth/connect", "/auth/agent-connect"})
    Mono<Void> ask(ServerWebExchange exchange) {
        return pages.serve(exchange, ACTION, visit -> {
            var request = PluginTokenRequest.read(visit, clock.instant());
            return visit.visitor() == null
                    ? Mono.just(entrance.signInThen(request.path()))
                    : consents.ifInATeam(visit.person(), teams -> Mono.just(consent(visit, request, teams)));
        });
    }

    @PostMapping("/auth/connect")
    Mono<Void> answer(ServerWebExchange exchange) {
        return pages.serve(exchange, ACTION, visit -> {
            var request = PluginTokenRequest.read(visit, clock.instant());
            String machine = NameRules.label(visit.fields(), "machine");
            machines.remember(exchange, machine);
            return consents.chosen(visit)
                    .filter(holder -> !request.isAbandonedAt(clock.instant()))
                    .map(holder ->
                            consents.issue(RequestOrigin.of(exchange), holder, TokenTerms.of(request.cli(), machine)))
                    .flatMap(transactions::transactional)
                    .map(issued -> BrowserReply.redirect(request.callback().with(issued.secret(), publicUrl.origin())))
                    .defaultIfEmpty(TOO_LATE);
        });
    }

    private BrowserReply consent(BrowserRequest visit, PluginTokenRequest request, List<Map<String, Object>> teams) {
        if (request.isAbandonedAt(clock.instant().plus(TIME_TO_CLICK))) {
            return TOO_LATE;
        }
        var model = Map.of(
                "cli", request.cli(),
                "machine", request.machine().isEmpty() ? machines.suggest(visit.exchange()) : request.machine(),
                "teams", teams,
                "callback", request.callback().url(),
                "started", request.started().getEpochSecond());
        return BrowserReply.of("consent", model)
                .withFormTarget(request.callback().cspSource());
    }
}
