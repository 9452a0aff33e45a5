package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.StreamedReplies;
import dev.memgate.admin.incident.Investigators;
import dev.memgate.audit.StatedReason;
import dev.memgate.identity.Token;
import dev.memgate.identity.Tokens;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.personal.ErasureRequests;
import dev.memgate.personal.PersonalDataExport;
import dev.memgate.report.CallTally;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Exporting and erasing what is held about a person. */
@RestController
@RequiredArgsConstructor
class PersonalDataRoutes {
    private static final String SHARED = "sharedMemories";

    private record ErasureReply(
            String state,
            String sharedMemories,
            long remaining,
            Instant requestedAt,
            @Nullable Instant finishedAt) {}

    private final Members members;
    private final Tokens tokens;
    private final PersonalDataExport personalData;
    private final ErasureRequests erasures;
    private final Investigators investigators;
    private final CallTally tally;

    @GetMapping(name = "person.export", path = "/api/people/{id}/export")
    @Allowed(ADMIN)
    Mono<Void> export(ApiCall call) {
        call.query().only();
        return person(call)
                .delayUntil(id -> call.record(AuditedChange.of(id)))
                .delayUntil(id -> tally.settle())
                .flatMap(id -> {
                    var lines = personalData
                            .of(id, team -> investigators.of(call, team, "team"))
                            .map(line -> line + "\n");
                    return StreamedReplies.file(call, StreamedReplies.JSON_LINES, "person-" + id + ".jsonl", lines);
                });
    }

    @PutMapping(name = "person.erase", path = "/api/people/{id}/erasure")
    @Allowed(ADMIN)
    Mono<Void> erase(ApiCall call) {
        return call.body()
                .flatMap(body -> erase(call, StatedReason.read(body.only("reason", SHARED)), deleteShared(body)))
                .flatMap(erasure -> call.reply(view(erasure)));
    }

    @GetMapping(name = "erasure.get", path = "/api/people/{id}/erasure")
    @Allowed({ADMIN, AUDITOR})
    Mono<Void> get(ApiCall call) {
        return erasures.find(call.id("erasure"))
                .switchIfEmpty(Mono.error(ApiCall.notFound("erasure")))
                .flatMap(erasure -> call.reply(view(erasure)));
    }

    /** The event gives only ids, so that it does not keep their name for another retention period. */
    private Mono<ErasureRequests.Erasure> erase(ApiCall call, StatedReason reason, boolean deleteShared) {
        Member asking = call.requester().person();
        return person(call)
                .filter(id -> asking == null || !asking.id().equals(id))
                .switchIfEmpty(Mono.error(Problem.of(CallError.CONFLICT, "Only another admin can erase you.")))
                .flatMap(id -> withUnrevokedTokens(id)
                        .flatMap(ids -> call.change(
                                erasures.request(id, deleteShared),
                                erasure -> AuditedChange.of(ids.toArray())
                                        .with("reason", reason.text())
                                        .with(SHARED, choice(erasure)))));
    }

    /** The person's id, and then those of the tokens that erasing them revokes. */
    private Mono<List<UUID>> withUnrevokedTokens(UUID person) {
        return tokens.ofMember(person)
                .filter(token -> token.revokedAt() == null)
                .map(Token::id)
                .startWith(person)
                .collectList();
    }

    private Mono<UUID> person(ApiCall call) {
        return members.find(call.id("person"))
                .filter(Member::isPerson)
                .map(Member::id)
                .switchIfEmpty(Mono.error(ApiCall.notFound("person")));
    }

    /** The choice has no default, since keeping and deleting could each surprise the admin. */
    private static boolean deleteShared(JsonFields body) {
        if (!body.has(SHARED)) {
            throw Problem.invalid(SHARED, "is required: keep or delete");
        }
        return body.choice(SHARED, Map.of("keep", false, "delete", true), false);
    }

    private static String choice(ErasureRequests.Erasure erasure) {
        return erasure.deleteShared() ? "delete" : "keep";
    }

    private static ErasureReply view(ErasureRequests.Erasure erasure) {
        String state = erasure.finishedAt() == null ? "erasing" : "done";
        return new ErasureReply(
                state, choice(erasure), erasure.remaining(), erasure.requestedAt(), erasure.finishedAt());
    }
}
