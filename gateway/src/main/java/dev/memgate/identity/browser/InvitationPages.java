package dev.memgate.identity.browser;

import dev.memgate.audit.AuditLog;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.Invitations;
import dev.memgate.identity.Invitations.Invitation;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.team.NameRules;
import dev.memgate.team.Roles;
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

/** Joining by an invitation: as whoever is signed in, or, with no provider, as a new person. */
@RestController
@RequiredArgsConstructor
class InvitationPages {

    private static final String ACCEPT = "invitation.accept";

    private final PageServer pages;
    private final SignInEntrance entrance;
    private final Invitations invitations;
    private final ProviderSettings provider;
    private final BrowserSessions sessions;
    private final Members members;
    private final Roles roles;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    @GetMapping("/auth/invitation")
    Mono<Void> show(ServerWebExchange exchange) {
        return pages.serve(exchange, ACCEPT, visit -> find(visit).map(invitation -> offer(visit, invitation)));
    }

    @PostMapping("/auth/invitation")
    Mono<Void> accept(ServerWebExchange exchange) {
        return pages.serve(exchange, ACCEPT, visit -> find(visit).flatMap(invitation -> accept(visit, invitation)));
    }

    private Mono<Invitation> find(BrowserRequest visit) {
        return invitations.find(visit.code("code"));
    }

    private BrowserReply offer(BrowserRequest visit, Invitation invitation) {
        String code = visit.code("code");
        if (visit.visitor() == null && provider.isConfigured()) {
            return entrance.signInThen("/auth/invitation?code=" + code);
        }
        String role = NameRules.of(invitation.role());
        return BrowserReply.of("invitation", Map.of("team", invitation.teamName(), "role", role, "code", code));
    }

    private Mono<BrowserReply> accept(BrowserRequest visit, Invitation invitation) {
        String unchanged = "Your role has not changed, and the invitation is still unused.";
        return Mono.justOrEmpty(visit.visitor())
                .flatMap(person -> roles.find(invitation.team(), person.id()))
                .map(held -> BrowserReply.notice("You are already in " + invitation.teamName(), unchanged))
                .switchIfEmpty(Mono.defer(() -> join(visit, invitation)));
    }

    private Mono<BrowserReply> join(BrowserRequest visit, Invitation invitation) {
        Mono<Member> joiner = visit.visitor() != null || provider.isConfigured()
                ? Mono.just(visit.person())
                : members.invited(NameRules.label(visit.fields(), "name"))
                        .delayUntil(person -> sessions.start(visit.exchange(), person));
        var details = Map.of("role", NameRules.of(invitation.role()));
        return invitations
                .spend(invitation)
                .then(joiner)
                .delayUntil(person -> roles.grant(invitation.team(), person.id(), invitation.role()))
                .map(person -> visit.event(TeamActors.of(invitation.team(), person), List.of(invitation.id()), details))
                .flatMap(audit::recordInTransaction)
                .as(transactions::transactional)
                .thenReturn(BrowserReply.redirect(SignInEntrance.HOME));
    }
}
