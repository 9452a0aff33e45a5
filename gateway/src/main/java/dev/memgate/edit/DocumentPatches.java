package dev.memgate.edit;

import dev.memgate.access.AccessRules;
import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.access.Verdict;
import dev.memgate.access.VersionKeeper;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.call.WriteThreads;
import dev.memgate.capture.GrantedWrite;
import dev.memgate.capture.NoteWriter;
import dev.memgate.capture.SessionClaims;
import dev.memgate.capture.WritePlan;
import dev.memgate.capture.WritePlans;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.WriteGrant;
import dev.memgate.store.OutgoingPart;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/** Changes a document that is already there. It stays on its side, so a change never moves text between readers. */
@Component
@RequiredArgsConstructor
public class DocumentPatches {

    /** A patch is taken even while its store is down, and then leaves a gap in the note's history. */
    private static final Duration TIME_TO_KEEP = Duration.ofSeconds(2);

    private final TextGuard guard;
    private final DocumentFinder finder;
    private final ChangeGrants sides;
    private final DocumentParts parts;
    private final LedgerWriter ledger;
    private final TextFingerprints fingerprints;
    private final WritePlans plans;
    private final WriteBudgets budgets;
    private final Outbox outbox;
    private final NoteWriter notes;
    private final VersionKeeper keeper;
    private final AuditedCommits commits;
    private final Clock clock;

    /**
     * Merges the draft's metadata by key, and replaces the content unless the draft's is empty.
     *
     * @param tag where the call names one, the document must lie in its pools
     */
    public Mono<WriteAcknowledgement> patch(Call call, @Nullable String tag, String id, WriteDraft change) {
        boolean newContent = !change.content().isEmpty();
        WriteDraft draft = guard.write(call, SessionClaims.withoutClaim(change));
        Scheduler forText = WriteThreads.forBytes(GrantedWrite.cost(draft));
        return finder.one(call, tag, id)
                .flatMap(found -> sides.forPatching(call, found, change)
                        .delayUntil(grant -> admit(call, found.entry(), draft, newContent))
                        .flatMap(grant -> !grant.side().equals(found.grant().side())
                                ? propose(call, grant, found.entry(), change)
                                : keep(found, newContent)
                                        .thenReturn(grant)
                                        .publishOn(forText)
                                        .flatMap(kept -> commit(
                                                call,
                                                found.id(),
                                                GrantedWrite.of(call, grant, draft, 0, fingerprints),
                                                newContent))));
    }

    private Mono<Void> keep(FoundDocument document, boolean newContent) {
        boolean hasHistory = newContent
                && document.grant().side().isShared()
                && document.entry().kind() == WriteKind.NOTE;
        return hasHistory
                ? keeper.keep(document).timeout(TIME_TO_KEEP, Mono.empty()).onErrorComplete(Problem.class)
                : Mono.empty();
    }

    private Mono<WriteAcknowledgement> propose(
            Call call, WriteGrant inReview, DocumentEntry target, WriteDraft change) {
        return notes.screen(call, inReview, NoteWriter.proposal(target, change))
                .flatMap(write -> commits.adding(call, List.of(inReview), notes.propose(call, write, target, false))
                        .map(waiting -> write.acknowledge(waiting.id(), Document.Status.QUEUED)));
    }

    private Mono<WriteAcknowledgement> commit(Call call, String id, GrantedWrite write, boolean newContent) {
        Mono<WriteAcknowledgement> work = ledger.lock(List.of(id))
                .singleOrEmpty()
                .switchIfEmpty(Mono.error(Verdict.HIDDEN::toProblem))
                .publishOn(WriteThreads.forBytes(write.bytes()))
                .flatMap(document -> newContent ? replace(call, document, write) : relabel(call, document, write));
        return commits.adding(call, List.of(write.grant()), work);
    }

    /** New metadata is a change of its own for each part. */
    private Mono<Void> admit(Call call, DocumentEntry document, WriteDraft draft, boolean newContent) {
        if (draft.customId() != null && !draft.customId().equals(document.customId())) {
            return Mono.error(Problem.inField(CallError.UNSUPPORTED, "customId", "cannot be changed"));
        }
        if (newContent) {
            AccessRules.keep(call.policy(), document.kind(), draft.kind()).require();
        }
        long each = newContent
                ? 0
                : WriteBudgets.charge(document.metadata().with(draft.metadata()).length());
        return (newContent ? Mono.just(1L) : parts.live(List.of(document.id())).count())
                .flatMap(changes -> budgets.admit(
                        call.caller().teamId(),
                        call.policy().limits(),
                        changes.intValue(),
                        GrantedWrite.cost(draft) + changes * each));
    }

    private Mono<WriteAcknowledgement> replace(Call call, DocumentEntry document, GrantedWrite write) {
        WritePlan plan = plans.begin(call, clock.instant());
        DocumentEntry after = plan.rewrite(document, write);
        return plans.carryOut(List.of(plan)).thenReturn(WritePlan.acknowledge(document, after, write));
    }

    private Mono<WriteAcknowledgement> relabel(Call call, DocumentEntry document, GrantedWrite write) {
        return parts.live(List.of(document.id())).collectList().flatMap(live -> {
            WritePlan plan = plans.begin(call, clock.instant());
            DocumentEntry after = plan.relabel(document, write, live.size());
            return plans.carryOut(List.of(plan))
                    .thenMany(Flux.fromIterable(live))
                    .map(part ->
                            OutgoingPart.labelsOf(part, after, write.draft().options()))
                    .concatMap(labels -> outbox.relabel(write.grant(), labels))
                    .then(Mono.just(write.acknowledge(after.id(), Document.Status.QUEUED)));
        });
    }
}
