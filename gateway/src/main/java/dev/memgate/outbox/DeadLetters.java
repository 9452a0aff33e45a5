package dev.memgate.outbox;

import dev.memgate.database.SqlParameters;
import dev.memgate.input.InputText;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartReceipts;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.Stores;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Changes that failed for good, kept until somebody retries or discards them. Nothing here shows their text. */
@Component
@RequiredArgsConstructor
public class DeadLetters {

    /** The member is the author of the part, and null where the change is about a memory. */
    public record Letter(
            long id,
            String operation,
            @Nullable String documentId,
            @Nullable UUID memberId,
            String reason,
            boolean textKept,
            Instant queuedAt) {}

    private static final String ONE = " WHERE id = :id AND team_id = :team AND dead_reason IS NOT NULL";

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final LedgerWriter ledger;
    private final PartReceipts receipts;
    private final OutboxPayloads payloads;
    private final Stores stores;
    private final Clock clock;

    public Flux<Letter> list(UUID teamId, long after, int limit) {
        return database.sql("""
                        SELECT o.id, lower(o.operation) AS operation, o.document_id, p.member_id, o.dead_reason AS reason,
                            o.payload IS NOT NULL AND o.operation IN %s AS text_kept, o.created_at AS queued_at
                        FROM outbox o LEFT JOIN part p ON p.id = o.target AND p.document_id = o.document_id
                        WHERE o.team_id = :team AND o.dead_reason IS NOT NULL AND o.id > :after
                        ORDER BY o.id LIMIT :limit""".formatted(OutboxOperation.CARRYING_TEXT))
                .bind("team", teamId)
                .bind("after", after)
                .bind("limit", limit)
                .mapProperties(Letter.class)
                .all();
    }

    /** Queues the change again. Where no text is left to send, the part is watched again instead. Needs a transaction. */
    public Mono<Void> retry(UUID teamId, long id) {
        Instant now = clock.instant();
        String requeue = "UPDATE outbox SET dead_reason = NULL, attempts = 0, created_at = now(), due_at = now()";
        var delete = database.sql("DELETE FROM outbox WHERE id = :id").bind("id", id);
        return take(requeue, teamId, id)
                .filter(change -> change.operation().carriesText())
                .flatMap(change -> change.bytes() > 0
                        ? receipts.accepted(List.of(change.target()))
                        : delete.then().then(receipts.delivered(List.of(change.target()), now)));
    }

    /** Erases the queued copy. The receipt goes on saying that the part failed. Needs a transaction.
     * Gives the id of the document that has lost text by it, if one has. */
    public Mono<String> discard(UUID teamId, long id) {
        return take("DELETE FROM outbox", teamId, id).mapNotNull(change -> {
            if (change.operation() == OutboxOperation.REMOVE || change.operation() == OutboxOperation.FORGET) {
                throw Problem.of(
                        CallError.CONFLICT, "A delete cannot be discarded, since the store still holds the text.");
            }
            return change.operation().carriesText() && change.bytes() > 0 ? change.documentId() : null;
        });
    }

    /** Files a part that its store took and did not process, with a copy of its text while the store still has one. */
    Mono<Void> unprocessed(PoolSide side, PartEntry part, String reason) {
        Mono<Optional<String>> text = part.isFile()
                ? Mono.just(Optional.empty())
                : stores.writer(side).copyToRequeue(side, part.id()).singleOptional();
        return text.flatMap(content -> transactions.transactional(ledger.lock(List.of(part.documentId()))
                .singleOrEmpty()
                .publishOn(Schedulers.boundedElastic())
                .flatMap(document -> {
                    var options = new IngestOptions(null, Metadata.EMPTY, null, part.searchOnly(), false);
                    OutgoingPart labelled = OutgoingPart.labelsOf(part, document, options);
                    byte[] payload = content.filter(kept -> !InputText.isBlank(kept))
                            .map(kept -> payloads.seal(side.id(), labelled.withContent(kept)))
                            .orElse(null);
                    return file(side, part, payload, reason).then(receipts.failed(part.id(), reason));
                })));
    }

    private Mono<Void> file(PoolSide side, PartEntry part, byte @Nullable [] payload, String reason) {
        return database.sql("""
                        INSERT INTO outbox (team_id, side_id, document_id, operation, target, payload, created_at, due_at,
                                            sent_at, dead_reason)
                        SELECT :team, side_id, document_id, 'REPLACE', id, :payload, :now, :now, delivered_at, :reason
                        FROM part WHERE id = :part AND state = 'DELIVERED'""")
                .bind("team", side.teamId())
                .bind("part", part.id())
                .bind("payload", SqlParameters.nullable(payload, byte[].class))
                .bind("now", clock.instant())
                .bind("reason", reason)
                .then();
    }

    private Mono<QueuedChange> take(String statement, UUID teamId, long id) {
        return database.sql(statement + ONE + " RETURNING " + QueuedChange.COLUMNS)
                .bind("id", id)
                .bind("team", teamId)
                .map(QueuedChange::read)
                .one()
                .switchIfEmpty(Mono.error(() -> Problem.of(CallError.NOT_FOUND, "The team has no such dead letter.")));
    }
}
