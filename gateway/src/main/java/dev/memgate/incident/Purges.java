package dev.memgate.incident;

import dev.memgate.database.AfterTransaction;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.ledger.WithheldTexts;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.IncidentSides;
import dev.memgate.pool.PoolSide;
import io.r2dbc.spi.Readable;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Deletes documents for an incident. The outbox sees to their stores, and {@link PurgeReadBacks} checks that it worked. */
@Component
@RequiredArgsConstructor
public class Purges {

    public static final int MAX_DOCUMENTS = 10_000;
    private static final int MAX_LISTED = 500;

    private static final String SELECT = """
            SELECT p.*, count(*) AS documents, count(d.verified_at) AS verified
            FROM purge p JOIN purged_document d ON d.purge_id = p.id
            """;

    private final DatabaseClient database;
    private final IncidentSides sides;
    private final DocumentHistories histories;
    private final LedgerWriter ledger;
    private final Outbox outbox;
    private final WithheldTexts withheld;
    private final Clock clock;

    public record Purge(
            UUID id, UUID teamId, String reason, String createdBy, Instant createdAt, long documents, long verified) {}

    public enum State {
        /** The store has not confirmed the delete yet. */
        DELETING,
        /** It has, and has not been read back yet. */
        CHECKING,
        /** It has, and yet showed some of the document at the last read-back. */
        STILL_HELD,
        VERIFIED
    }

    /** What a store showed of a document when it was read back. */
    public record Held(long parts, long chunks, long memories) {

        boolean isNothing() {
            return parts + chunks + memories == 0;
        }
    }

    /** How far the purge of one document has come. The last two are null before its first read-back. */
    public record Outcome(
            String documentId,
            String store,
            State state,
            @Nullable Instant checkedAt,
            @Nullable Held held) {}

    /**
     * Purges documents of the investigator's team, deleted already or not. Needs a transaction.
     *
     * @param privateToo whether the investigator may destroy what is in a member's private pool
     */
    public Mono<UUID> start(Investigator by, Set<String> documentIds, StatedReason reason, boolean privateToo) {
        return extend(UUID.randomUUID(), by, documentIds, reason, privateToo);
    }

    /** As {@link #start}, for work that comes in turns: adds to the purge with this id, which the first turn makes. */
    public Mono<UUID> extend(
            UUID id, Investigator by, Set<String> documentIds, StatedReason reason, boolean privateToo) {
        // Locked first, so that the parts which are read next are all that there will be.
        return ledger.lock(documentIds)
                .map(DocumentEntry::id)
                .collectList()
                .flatMap(undeleted -> histories
                        .find(documentIds)
                        .filter(found -> found.size() == documentIds.size()
                                && found.stream()
                                        .allMatch(one -> one.document()
                                                .teamId()
                                                .equals(by.team().id())))
                        .switchIfEmpty(Mono.error(Problem.of(
                                CallError.NOT_FOUND,
                                "Nothing was purged: not all of those are documents of one team.")))
                        .flatMapIterable(found -> found.stream()
                                .collect(Collectors.groupingBy(
                                        one -> one.document().sideId(), TreeMap::new, Collectors.toList()))
                                .entrySet())
                        .concatMap(side ->
                                sides.find(side.getKey()).flatMap(found -> remove(found, side.getValue(), privateToo)))
                        .then(ledger.markDeleted(undeleted, clock.instant())))
                .then(insert(id, by, documentIds, reason))
                .thenReturn(id);
    }

    public Mono<Purge> find(UUID id) {
        return database.sql(SELECT + "WHERE p.id = :id GROUP BY p.id")
                .bind("id", id)
                .map(Purges::read)
                .one();
    }

    public Flux<Purge> ofTeam(UUID teamId) {
        return database.sql(
                        SELECT + "WHERE p.team_id = :team GROUP BY p.id ORDER BY p.created_at DESC LIMIT " + MAX_LISTED)
                .bind("team", teamId)
                .map(Purges::read)
                .all();
    }

    public Mono<List<Outcome>> outcomes(UUID id) {
        return database.sql("SELECT d.*, " + PurgeReadBacks.DELETING + " AS deleting,"
                        + " (SELECT coalesce(adopted_from, store) FROM side JOIN pool ON pool.id = pool_id"
                        + " WHERE side.id = d.side_id) AS store"
                        + " FROM purged_document d WHERE purge_id = :id ORDER BY document_id")
                .bind("id", id)
                .map(Purges::outcome)
                .all()
                .collectList();
    }

    /** Parts that count as deleted are asked for again, which is how a second purge gets at what the first left. */
    private Mono<Void> remove(PoolSide side, List<DocumentHistory> documents, boolean privateToo) {
        if (!side.isShared() && !privateToo) {
            return Mono.error(Problem.of(
                    CallError.FORBIDDEN,
                    "Nothing was purged: some of those are private, which only an admin may purge."));
        }
        List<PartEntry> parts = documents.stream()
                .flatMap(document -> document.parts().stream())
                .filter(part -> part.state() != PartState.DELETING)
                .toList();
        return outbox.remove(sides.forPurging(side), parts).then(AfterTransaction.run(() -> {
            withheld.changed(side.id());
            outbox.committed(side);
        }));
    }

    private Mono<Void> insert(UUID id, Investigator by, Set<String> documentIds, StatedReason reason) {
        return database.sql("""
                        WITH made AS (
                            INSERT INTO purge (id, team_id, reason, created_by, created_at)
                            VALUES (:id, :team, :reason, :by, :now) ON CONFLICT DO NOTHING)
                        INSERT INTO purged_document (purge_id, document_id, side_id, next_check_at)
                        SELECT :id, d.id, d.side_id, :now FROM document d WHERE d.id = ANY(:ids)""")
                .bind("id", id)
                .bind("team", by.team().id())
                .bind("reason", reason.text())
                .bind("by", by.name())
                .bind("now", clock.instant())
                .bind("ids", SqlParameters.texts(documentIds))
                .then();
    }

    private static Purge read(Readable row) {
        return new Purge(
                SqlColumns.uuid(row, "id"),
                SqlColumns.uuid(row, "team_id"),
                SqlColumns.text(row, "reason"),
                SqlColumns.text(row, "created_by"),
                SqlColumns.instant(row, "created_at"),
                SqlColumns.number(row, "documents"),
                SqlColumns.number(row, "verified"));
    }

    private static Outcome outcome(Readable row) {
        Instant checkedAt = row.get("checked_at", Instant.class);
        Held held = checkedAt == null
                ? null
                : new Held(
                        SqlColumns.number(row, "held_parts"),
                        SqlColumns.number(row, "held_chunks"),
                        SqlColumns.number(row, "held_memories"));
        State state;
        if (held != null) {
            state = held.isNothing() ? State.VERIFIED : State.STILL_HELD;
        } else {
            state = SqlColumns.flag(row, "deleting") ? State.DELETING : State.CHECKING;
        }
        return new Outcome(SqlColumns.text(row, "document_id"), SqlColumns.text(row, "store"), state, checkedAt, held);
    }
}
