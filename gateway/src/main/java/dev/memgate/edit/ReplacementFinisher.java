package dev.memgate.edit;

import dev.memgate.access.ChangeGrants;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.ledger.Approvals;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.ForgottenMemory;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.Replacement;
import dev.memgate.ledger.Replacements;
import dev.memgate.ledger.Reviews;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.WriteGrant;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/**
 * Ends each patch, correction and approval once its outcome is known. If the store has processed the new text, the old
 * text goes. If the new text was refused and its dead letter discarded, the old text stays. A refused approval leaves no
 * dead letter: the note goes back to the inbox, which is then the one place to decide on it.
 */
@Component
@RequiredArgsConstructor
class ReplacementFinisher implements JobOwner {

    private static final int PER_RUN = 200;

    private final Replacements replacements;
    private final Approvals approvals;
    private final Reviews reviews;
    private final ChangeGrants sides;
    private final LedgerWriter ledger;
    private final DocumentParts parts;
    private final MemoryForgetting forgetting;
    private final Outbox outbox;
    private final ChangeFeed feed;
    private final TransactionalOperator transactions;
    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(
                Job.every(
                        Duration.ofMillis(500),
                        "finish replacements",
                        () -> replacements
                                .decided(PER_RUN)
                                .collectList()
                                .flatMapIterable(decided -> decided)
                                .concatMapDelayError(this::finish)
                                .then()),
                Job.every(
                        Duration.ofMillis(500),
                        "finish approvals",
                        () -> approvals
                                .decided(PER_RUN)
                                .collectList()
                                .flatMapIterable(decided -> decided)
                                .concatMapDelayError(this::finishApproval)
                                .then()));
    }

    private Mono<Void> finish(Replacements.Decided decided) {
        Replacement replacement = decided.replacement();
        return sides.forUpkeep(replacement.sideId())
                .flatMap(grant -> ledger.lock(List.of(replacement.documentId()))
                        .then(replacements.end(replacement))
                        .filter(ended -> ended)
                        .flatMap(ended ->
                                decided.stored() ? removeOld(grant, replacement) : removeNew(grant, replacement))
                        .as(transactions::transactional)
                        .doOnSuccess(done -> outbox.committed(grant.side())));
    }

    private Mono<Void> finishApproval(Approvals.Decided approval) {
        String refusal = approval.refusal();
        return sides.forUpkeep(refusal == null ? approval.reviewSideId() : approval.sideId())
                .flatMap(grant -> ledger.lock(List.of(approval.reviewedId(), approval.documentId()))
                        .collectMap(DocumentEntry::id, DocumentEntry::lastPart)
                        .filterWhen(versions -> approvals.end(approval))
                        .flatMap(versions -> refusal != null
                                ? withdraw(grant, approval).then(reviews.refused(approval, refusal))
                                : closeReview(grant, approval, versions))
                        .then(feed.announce(ChangeTopic.REMOVALS, grant.side().id()))
                        .as(transactions::transactional)
                        .doOnSuccess(done -> outbox.committed(grant.side())));
    }

    /** A note that its author has changed since the approval waits again, now as an edit of the note that was shared. */
    private Mono<Void> closeReview(WriteGrant grant, Approvals.Decided approval, Map<String, Integer> versions) {
        Integer reviewed = versions.get(approval.reviewedId());
        if (Objects.equals(reviewed, approval.reviewedLast())) {
            return delete(grant, approval.reviewedId());
        }
        return reviewed != null && approval.firstPart() == 1 && versions.containsKey(approval.documentId())
                ? reviews.aim(approval.reviewedId(), approval.documentId(), approval.lastPart(), false)
                : Mono.empty();
    }

    /** An approved edit is a replacement too, which must end with its parts. A note that had no other text goes whole. */
    private Mono<Void> withdraw(WriteGrant grant, Approvals.Decided approval) {
        return replacements
                .end(approval.sharedParts())
                .then(removeNew(grant, approval.sharedParts()))
                .then(parts.live(List.of(approval.documentId())).count())
                .filter(left -> left == 0 && approval.firstPart() == 1)
                .flatMap(none -> delete(grant, approval.documentId()));
    }

    private Mono<Void> delete(WriteGrant grant, String documentId) {
        return ledger.markDeleted(List.of(documentId), clock.instant())
                .then(parts.live(List.of(documentId)).collectList())
                .flatMap(gone -> outbox.remove(grant, gone));
    }

    private Mono<Void> removeOld(WriteGrant grant, Replacement replacement) {
        ForgottenMemory memory = replacement.memory();
        return memory == null
                ? remove(grant, replacement, 1, replacement.firstPart() - 1)
                : forgetting.queue(grant, List.of(memory));
    }

    /** A correction's note stays, like any write that failed, so that its receipt can be seen. */
    private Mono<Void> removeNew(WriteGrant grant, Replacement replacement) {
        return replacement.memory() != null
                ? Mono.empty()
                : remove(grant, replacement, replacement.firstPart(), replacement.lastPart())
                        .then(ledger.forgetLastWrite(replacement.documentId()));
    }

    private Mono<Void> remove(WriteGrant grant, Replacement replacement, int first, int last) {
        return parts.live(List.of(replacement.documentId()))
                .filter(part -> part.number() >= first && part.number() <= last)
                .collectList()
                .flatMap(gone -> outbox.remove(grant, gone));
    }
}
