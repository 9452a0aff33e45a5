package dev.memgate.identity.browser;

import dev.memgate.audit.AuditLog;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.SignInLinks;
import dev.memgate.team.Member;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Where the operator's one-time links lead. Only the button spends one, so a chat preview or mail scanner cannot. */
@RestController
@RequiredArgsConstructor
class LinkPages {

    private final PageServer pages;
    private final SignInLinks links;
    private final BrowserSessions sessions;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    @GetMapping("/auth/link")
    Mono<Void> show(ServerWebExchange exchange) {
        return pages.serve(exchange, SignInPages.ACTION, visit -> {
            String code = visit.code("code");
            return links.peek(code).map(person -> BrowserReply.of("link", Map.of("name", person.name(), "code", code)));
        });
    }

    @PostMapping("/auth/link")
    Mono<Void> redeem(ServerWebExchange exchange) {
        return pages.serve(exchange, SignInPages.ACTION, visit -> {
            var details = Map.of("issuer", Member.GATEWAY_ISSUER);
            return links.redeem(visit.code("code"))
                    .delayUntil(person -> sessions.start(exchange, person))
                    .map(person -> visit.event(TeamActors.of(null, person), List.of(), details))
                    .flatMap(audit::recordInTransaction)
                    .as(transactions::transactional)
                    .thenReturn(BrowserReply.redirect(SignInEntrance.HOME));
        });
    }
}
