package dev.memgate.admin.team;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.identity.Invitations;
import dev.memgate.team.NameRules;
import dev.memgate.team.Role;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** One-time links with which people join a team. */
@RestController
@RequiredArgsConstructor
class InvitationRoutes {

    /** The link is known only to the reply that makes the invitation. */
    private record InvitationReply(
            UUID id,
            String role,
            @Nullable String label,
            Instant expiresAt,
            @JsonInclude(NON_NULL) @Nullable String url) {}

    private final Invitations invitations;

    @GetMapping(name = "invitation.list", path = "/api/teams/{team}/invitations")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(
                call,
                "invitations",
                range -> invitations.openIn(call.team(), range).map(open -> view(open, null)));
    }

    @PostMapping(name = "invitation.create", path = "/api/teams/{team}/invitations")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> create(ApiCall call) {
        return call.body()
                .flatMap(body -> {
                    Role role = Role.read(body.only("role", "label"));
                    String label = body.has("label") ? NameRules.label(body, "label") : null;
                    // The label may name somebody, so it stays out of the audit log, which cannot be erased.
                    return call.change(
                            invitations.make(
                                    call.team(), role, label, call.requester().person()),
                            made -> AuditedChange.of(made.invitation().id()).with("role", NameRules.of(role)));
                })
                .flatMap(made -> call.reply(view(made.invitation(), made.url())));
    }

    @DeleteMapping(name = "invitation.withdraw", path = "/api/teams/{team}/invitations/{id}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> withdraw(ApiCall call) {
        Mono<UUID> withdrawal = invitations
                .delete(call.team(), call.id("invitation"))
                .switchIfEmpty(Mono.error(ApiCall.notFound("invitation")));
        return call.change(withdrawal, id -> AuditedChange.of(id)).then(call.noContent());
    }

    private static InvitationReply view(Invitations.Invitation invitation, @Nullable String url) {
        return new InvitationReply(
                invitation.id(), NameRules.of(invitation.role()), invitation.label(), invitation.expiresAt(), url);
    }
}
