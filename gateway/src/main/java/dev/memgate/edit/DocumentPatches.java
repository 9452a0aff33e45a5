package dev.memgate.edit;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.DocumentFinder.Target;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.Captures;
import dev.memgate.capture.GrantedWrite;
import dev.memgate.capture.WritePlan;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Document;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.WriteGrant;
import dev.memgate.store.OutgoingPart;
import java.time.Clock;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Changes a document that is already there. It stays on its side, so a change never moves text between readers. */
@Component
@RequiredArgsConstructor
public class DocumentPatches {

    private final TextGuard guard;
    private final DocumentFinder finder;
    private final VisibleDocuments documents;
    private final LedgerWriter ledger;
    private final TextFingerprints fingerprints;
    private final WriteBudgets budgets;
    private final Outbox outbox;
    private final AuditedCommits commits;
    private final Clock clock;

    /**
     * Merges the draft's metadata by key, and replaces the content unless the draft's is empty.
     *
     * @param tag where the call names one, the document must lie in its pools
     */
    public Mono<WriteAcknowledgement> patch(Call call, @Nullable String tag, String id, WriteDraft change) {
        boolean newContent = !change.content().isEmpty();
        WriteDraft draft = guard.write(call, change);
        long bytes = GrantedWrite.cost(draft);
        return finder.one(call, tag, id)
                .delayUntil(target -> newContent
                        ? budgets.admit(call.caller().teamId(), call.policy().limits(), 1, bytes)
                        : admitRelabel(call, target.document(), draft))
                .publishOn(Captures.threadFor(bytes))
                .flatMap(target -> {
                    WriteGrant grant = grant(call, target, draft, newContent);
                    GrantedWrite write = GrantedWrite.of(call, grant, draft, 0, fingerprints);
                    Mono<WriteAcknowledgement> work = ledger.lock(
                                    List.of(target.document().id()))
                            .singleOrEmpty()
                            .switchIfEmpty(Mono.error(DocumentFinder::notFound))
                            .flatMap(document -> documents
                                    .parts(List.of(document.id()))
                                    .collectList()
                                    .publishOn(Captures.threadFor(bytes))
                                    .flatMap(parts -> newContent
                                            ? replace(call, document, parts, write)
                                            : relabel(call, document, parts, write)));
                    return commits.removing(call, List.of(grant), work);
                });
    }

    /** Throws when a write like this one would have gone to the caller's private side. */
    static void refuseIfPrivate(Call call, PoolSide side, WriteDraft draft) {
        if (side.isShared() && Pools.staysPrivate(call.policy(), draft.kind(), draft.metadata())) {
            throw Problem.of(
                    CallError.CONFLICT,
                    "This is in a shared pool, and that metadata marks the change as private. Save it as a new document.");
        }
    }

    /** New metadata is a change of its own for each part. */
    private Mono<Void> admitRelabel(Call call, DocumentEntry document, WriteDraft draft) {
        long each =
                WriteBudgets.charge(document.metadata().with(draft.metadata()).length());
        return documents
                .parts(List.of(document.id()))
                .count()
                .flatMap(parts -> budgets.admit(
                        call.caller().teamId(),
                        call.policy().limits(),
                        parts.intValue(),
                        GrantedWrite.cost(draft) + parts * each));
    }

    private WriteGrant grant(Call call, Target target, WriteDraft draft, boolean newContent) {
        WriteGrant grant = finder.grant(call, target.view(), target.document().memberId());
        if (draft.customId() != null
                && !draft.customId().equals(target.document().customId())) {
            throw Problem.inField(CallError.UNSUPPORTED, "customId", "cannot be changed");
        }
        refuseIfPrivate(call, grant.side(), draft);
        // The author's new text for a transcript is more of that transcript, though the patch need not say so.
        DocumentEntry document = target.document();
        if (newContent
                && grant.side().isShared()
                && document.memberId().equals(call.caller().memberId())
                && Pools.staysPrivate(call.policy(), document.kind(), Metadata.EMPTY)) {
            throw Problem.of(
                    CallError.CONFLICT,
                    "This transcript is shared, and your team's are now private. Save the new text as a new document.");
        }
        return grant;
    }

    private Mono<WriteAcknowledgement> replace(
            Call call, DocumentEntry document, List<PartEntry> parts, GrantedWrite write) {
        var plan = new WritePlan(call, fingerprints, clock.instant());
        DocumentEntry after = plan.rewrite(document, write);
        return outbox.remove(write.grant(), parts)
                .then(plan.carryOut(ledger, outbox, budgets))
                .thenReturn(Captures.acknowledge(document, after, write.draft()));
    }

    private Mono<WriteAcknowledgement> relabel(
            Call call, DocumentEntry document, List<PartEntry> parts, GrantedWrite write) {
        var plan = new WritePlan(call, fingerprints, clock.instant());
        DocumentEntry after = plan.relabel(document, write, parts.size());
        return plan.carryOut(ledger, outbox, budgets)
                .thenMany(Flux.fromIterable(parts))
                .concatMap(part -> outbox.relabel(
                        write.grant(),
                        new OutgoingPart(
                                part.id(),
                                "",
                                part.stamp(after.metadata(), after.kind()),
                                write.draft().options(),
                                null)))
                .then(Mono.just(new WriteAcknowledgement(
                        after.id(), Document.Status.QUEUED, write.draft().removals())));
    }
}
