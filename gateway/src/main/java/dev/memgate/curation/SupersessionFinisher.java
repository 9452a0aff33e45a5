package dev.memgate.curation;

import dev.memgate.access.ChangeGrants;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.outbox.Outbox;
import java.time.Duration;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Takes a superseded note out of its store once that has the successor. If the successor is refused, the note is live again. */
@Component
@RequiredArgsConstructor
class SupersessionFinisher implements JobOwner {

    private static final int PER_RUN = 200;

    private final NoteVersions versions;
    private final ChangeGrants grants;
    private final LedgerWriter ledger;
    private final DocumentParts parts;
    private final Outbox outbox;
    private final TransactionalOperator transactions;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(
                Duration.ofSeconds(1),
                "finish supersessions",
                () -> versions.decided(PER_RUN)
                        .collectList()
                        .flatMapIterable(decided -> decided)
                        .concatMapDelayError(this::finish)
                        .then()));
    }

    private Mono<Void> finish(NoteVersions.Decided decided) {
        List<String> note = List.of(decided.documentId());
        return grants.forUpkeep(decided.sideId())
                .flatMap(grant -> ledger.lock(note)
                        .then(versions.end(decided))
                        .filter(ended -> ended && decided.holds())
                        .flatMap(ended -> parts.live(note)
                                .filter(part -> part.number() <= decided.number())
                                .collectList())
                        .flatMap(old -> outbox.remove(grant, old).then(ledger.forgetLastWrite(decided.documentId())))
                        .as(transactions::transactional)
                        .doOnSuccess(done -> outbox.committed(grant.side())));
    }
}
