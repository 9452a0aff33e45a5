package dev.memgate.edit;

import dev.memgate.access.ChangeGrants;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.ForgottenMemory;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.Replacement;
import dev.memgate.ledger.Replacements;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.WriteGrant;
import java.time.Duration;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/**
 * Ends each patch and correction once its outcome is known. If the store has processed the new text, the old text goes.
 * If the new text was refused and its dead letter discarded, the old text stays.
 */
@Component
@RequiredArgsConstructor
class ReplacementFinisher implements JobOwner {

    private static final int PER_RUN = 200;

    private final Replacements replacements;
    private final ChangeGrants sides;
    private final LedgerWriter ledger;
    private final DocumentParts parts;
    private final MemoryForgetting forgetting;
    private final Outbox outbox;
    private final TransactionalOperator transactions;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(
                Duration.ofMillis(500),
                "finish replacements",
                () -> replacements
                        .decided(PER_RUN)
                        .collectList()
                        .flatMapIterable(decided -> decided)
                        .concatMapDelayError(this::finish)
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
