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
        return pages.serve(
                exchange,
                ACCEPT,
                visit -> invitations
                        .find(visit.code("code"))
                        .map(invitation -> visit.visitor() == null && provider.isConfigured()
                                ? entrance.signInThen("/auth/invitation?code=" + visit.code("code"))
                                : BrowserReply.of(
                                        "invitation",
                                        Map.of(
                                                "team", invitation.team().name(),
                                                "role", NameRules.of(invitation.role()),
                                                "code", visit.code("code")))));
    }

    @PostMapping("/auth/invitation")
    Mono<Void> accept(ServerWebExchange exchange) {
        return pages.serve(
                exchange,
                ACCEPT,
                visit -> invitations
                        .find(visit.code("code"))
                        .flatMap(invitation -> Mono.justOrEmpty(visit.visitor())
                                .flatMap(person -> roles.find(invitation.team(), person.id()))
                                .map(held -> BrowserReply.notice(
                                        "You are already in " + held.team().name(),
                                        "Your role has not changed, and the invitation is still unused."))
                                .switchIfEmpty(Mono.defer(() -> join(visit, invitation)))));
    }

    private Mono<BrowserReply> join(BrowserRequest visit, Invitation invitation) {
        Mono<Member> joiner = visit.visitor() != null || provider.isConfigured()
                ? Mono.just(visit.person())
                : members.invited(NameRules.label(visit.fields(), "name"))
                        .delayUntil(person -> sessions.start(visit.exchange(), person));
        return invitations
                .spend(invitation)
                .then(joiner)
                .delayUntil(person -> roles.grant(invitation.team(), person.id(), invitation.role()))
                .flatMap(person -> record(visit, person, invitation))
                .as(transactions::transactional)
                .thenReturn(BrowserReply.redirect(SignInEntrance.HOME));
    }

    private Mono<Void> record(BrowserRequest visit, Member person, Invitation invitation) {
        return audit.recordInTransaction(visit.event(
                TeamActors.of(invitation.team(), person),
                List.of(invitation.id()),
                Map.of("role", NameRules.of(invitation.role()))));
    }
}
