package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.audit.StatedReason;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.retention.LegalHolds;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Legal holds. A hold may be about a team's owner, so only admins place and lift one. */
@RestController
@RequiredArgsConstructor
class LegalHoldRoutes {
    private final LegalHolds holds;
    private final Members members;

    @GetMapping(name = "hold.list", path = "/api/holds")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> list(ApiCall call) {
        return PageRequest.reply(call, "holds", holds::all);
    }

    @GetMapping(name = "hold.list", path = "/api/holds/documents")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> preserved(ApiCall call) {
        return PageRequest.reply(call, "documents", holds::preserved);
    }

    @PutMapping(name = "hold.place", path = "/api/teams/{team}/hold")
    @Allowed(ADMIN)
    Mono<Void> holdTeam(ApiCall call) {
        return place(call, call.team().id());
    }

    @DeleteMapping(name = "hold.lift", path = "/api/teams/{team}/hold")
    @Allowed(ADMIN)
    Mono<Void> liftFromTeam(ApiCall call) {
        return lift(call, call.team().id());
    }

    @PutMapping(name = "hold.place", path = "/api/people/{id}/hold")
    @Allowed(ADMIN)
    Mono<Void> holdPerson(ApiCall call) {
        return person(call).flatMap(id -> place(call, id));
    }

    @DeleteMapping(name = "hold.lift", path = "/api/people/{id}/hold")
    @Allowed(ADMIN)
    Mono<Void> liftFromPerson(ApiCall call) {
        return person(call)
                .filter(id -> !id.equals(call.requester().personId()))
                .switchIfEmpty(Mono.error(Problem.of(CallError.CONFLICT, "Only another admin can lift a hold on you.")))
                .flatMap(id -> lift(call, id));
    }

    private Mono<Void> place(ApiCall call, UUID id) {
        return call.body()
                .map(body -> StatedReason.read(body.only("reason")))
                .flatMap(reason -> call.change(
                        holds.place(id, reason), hold -> AuditedChange.of(id).with("reason", reason.text())))
                .flatMap(call::reply);
    }

    private Mono<Void> lift(ApiCall call, UUID id) {
        return call.change(holds.lift(id).thenReturn(id), AuditedChange::of).then(call.noContent());
    }

    private Mono<UUID> person(ApiCall call) {
        return members.find(call.id("person"))
                .filter(Member::isPerson)
                .map(Member::id)
                .switchIfEmpty(Mono.error(ApiCall.notFound("person")));
    }
}
