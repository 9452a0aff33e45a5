package dev.memgate.capture;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.call.WriteThreads;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.ImportedDocuments;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.Reviews;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import dev.memgate.outbox.WriteBudgets;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.WriteGrant;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Writes one note as a step of a larger change, such as superseding another. But for {@link #screen}, every method belongs
 * in the transaction of that change.
 */
@Component
@RequiredArgsConstructor
public class NoteWriter {

    private final TextGuard guard;
    private final WriteBudgets budgets;
    private final TextFingerprints fingerprints;
    private final LedgerWriter ledger;
    private final WritePlans plans;
    private final Reviews reviews;
    private final Clock clock;

    /** Fails if the guards leave nothing, since the larger change would then only take text away. */
    public Mono<GrantedWrite> screen(Call call, WriteGrant grant, WriteDraft note) {
        return Mono.fromSupplier(() -> GrantedWrite.of(call, grant, guard.write(call, note), 0, fingerprints))
                .subscribeOn(WriteThreads.forBytes(note.content().length()))
                .filter(write -> !InputText.isBlank(write.draft().content()))
                .switchIfEmpty(Mono.error(Problem.of(
                        CallError.INVALID_REQUEST, "The guards left nothing of that text, so nothing was changed.")))
                .delayUntil(write -> budgets.admit(
                        call.caller().teamId(), call.policy().limits(), 1, GrantedWrite.cost(write.draft())));
    }

    /** For text that was screened when it was sent for review, and must be shared exactly as it was approved. */
    public GrantedWrite asApproved(Call call, WriteGrant grant, WriteDraft note) {
        GrantedWrite write = GrantedWrite.of(call, grant, note, 0, fingerprints);
        return note.customId() != null && note.customId().startsWith(ImportedDocuments.CUSTOM_ID)
                ? write.asWhole()
                : write;
    }

    /** Locks the documents, and fails if the text of one has changed since it was read. */
    public Mono<Void> lockUnchanged(List<DocumentEntry> read) {
        return ledger.lock(read.stream().map(DocumentEntry::id).toList())
                .collectMap(DocumentEntry::id, DocumentEntry::lastPart)
                .filter(now -> !read.stream().allMatch(entry -> now.getOrDefault(entry.id(), -1) == entry.lastPart()))
                .flatMap(changed -> Mono.error(changedMeanwhile()));
    }

    public static Problem changedMeanwhile() {
        return Problem.of(
                CallError.CONFLICT, "The note has changed since it was read, so nothing was done. Look at it again.");
    }

    public static PartAuthor caller(Call call) {
        return PartAuthor.of(call.caller(), call.incoming().origin());
    }

    /** Makes a new document, or adds to the author's own under the write's custom id. */
    public Mono<DocumentEntry> add(Call call, GrantedWrite write, PartAuthor author) {
        return begin(write, author).flatMap(document -> append(call, document, write, author));
    }

    /** The document must be one that {@link #begin} gave. */
    public Mono<DocumentEntry> append(Call call, DocumentEntry document, GrantedWrite write, PartAuthor author) {
        return carryOut(call, author, plan -> plan.append(document, write, new HashSet<>()));
    }

    /** The document must be locked. */
    public Mono<DocumentEntry> rewrite(Call call, DocumentEntry document, GrantedWrite write, PartAuthor author) {
        return ledger.lock(List.of(document.id()))
                .single()
                .flatMap(now -> carryOut(call, author, plan -> plan.rewrite(now, write)));
    }

    /** The draft of a change that waits for review. A member has one for each note, which their next replaces. */
    public static WriteDraft proposal(DocumentEntry target, WriteDraft change) {
        return WriteDraft.text(
                target.tag(), "revision:" + target.id(), change.content(), change.metadata(), change.options());
    }

    public Mono<DocumentEntry> propose(Call call, GrantedWrite proposal, DocumentEntry target, boolean supersedes) {
        return begin(proposal, caller(call))
                .flatMap(document -> carryOut(call, caller(call), plan -> plan.rewrite(document, proposal)))
                .delayUntil(waiting -> reviews.aim(waiting.id(), target.id(), target.lastPart(), supersedes));
    }

    /** Locks the author's document under the write's custom id, or else gives a new one that is not saved yet. */
    public Mono<DocumentEntry> begin(GrantedWrite write, PartAuthor author) {
        PoolSide side = write.grant().side();
        List<LedgerWriter.Key> keys = Stream.ofNullable(write.draft().customId())
                .map(id -> new LedgerWriter.Key(author.memberId(), id))
                .toList();
        return ledger.takeTurns(keys)
                .thenMany(ledger.lockByCustomId(keys))
                .filter(found -> found.sideId() == side.id())
                .singleOrEmpty()
                .switchIfEmpty(Mono.fromSupplier(
                        () -> DocumentEntry.begin(author.memberId(), side, write.draft(), clock.instant())));
    }

    private Mono<DocumentEntry> carryOut(Call call, PartAuthor author, Function<WritePlan, DocumentEntry> step) {
        WritePlan plan = plans.begin(call, clock.instant(), author);
        DocumentEntry after = step.apply(plan);
        return plans.carryOut(List.of(plan)).thenReturn(after);
    }
}
