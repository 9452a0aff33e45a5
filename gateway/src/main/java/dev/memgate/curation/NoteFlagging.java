package dev.memgate.curation;

import dev.memgate.access.DocumentFinder;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Lets anybody who can read a shared note tell its team's owners that it is wrong or stale. The note stays as it is. */
@Component
@RequiredArgsConstructor
public class NoteFlagging {

    public static final int MAX_REASON_LENGTH = 1000;

    public record Raised(UUID id, String documentId) {}

    private final DocumentFinder finder;
    private final NoteFlags flags;
    private final TextGuard guard;
    private final AuditedCommits commits;

    public Mono<Raised> flag(Call call, String id, NoteFlags.Kind kind, String reason) {
        return finder.ofAnyId(call, id).flatMap(note -> {
            if (!note.grant().side().isShared()) {
                throw Problem.of(
                        CallError.CONFLICT,
                        "Only a shared note can be flagged. That one is your own, so edit or delete it.");
            }
            call.audit().changed(note.id());
            return commits.adding(
                            call,
                            List.of(),
                            flags.raise(note.entry(), call.caller().memberId(), kind, guard.asStored(call, reason)))
                    .map(flagId -> new Raised(flagId, note.id()));
        });
    }

    /** For an owner, whom the route has checked. */
    public Mono<String> dismiss(Call call, UUID flagId) {
        return commits.adding(
                call,
                List.of(),
                flags.dismiss(call.caller().teamId(), flagId)
                        .switchIfEmpty(Mono.error(Problem.of(CallError.NOT_FOUND, "There is no such flag.")))
                        .doOnNext(call.audit()::changed));
    }
}
