package dev.memgate.incident;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.memgate.access.ChangeGrants;
import dev.memgate.access.HoldChecks;
import dev.memgate.access.Investigator;
import dev.memgate.audit.StatedReason;
import dev.memgate.database.AfterTransaction;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.Pools;
import dev.memgate.pool.WriteGrant;
import dev.memgate.store.Leftovers;
import io.r2dbc.spi.Readable;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.annotation.EnumNaming;

/** Deletes documents for an incident. The outbox sees to their stores, and {@link PurgeReadBacks} checks that it worked. */
@Component
@RequiredArgsConstructor
public class Purges {

    public static final int MAX_DOCUMENTS = 10_000;

    private static final String SELECT = """
            SELECT p.*, count(*) AS total, count(d.verified_at) AS verified
            FROM purge p JOIN purged_document d ON d.purge_id = p.id
            """;

    private final DatabaseClient database;
    private final Pools pools;
    private final DocumentHistories histories;
    private final LedgerWriter ledger;
    private final Outbox outbox;
    private final HoldChecks holds;
    private final ChangeFeed feed;
    private final Clock clock;

    public record Purge(
            UUID id,
            @JsonIgnore UUID teamId,
            String reason,
            String createdBy,
            Instant createdAt,
            long total,
            long verified) {}

    @EnumNaming(EnumNamingStrategies.SnakeCaseStrategy.class)
    public enum State {
        /** The store has not confirmed the delete yet. */
        DELETING,
        /** The store refused the delete, which is now a dead letter. Purging again repeats it. */
        REFUSED,
        /** The store has confirmed it, and has not been read back yet. */
        CHECKING,
        /** It has, and yet showed some of the document at the last read-back. */
        STILL_HELD,
        VERIFIED
    }

    /**
     * How far the purge of one document has come. The check and what was held are null before its first read-back.
     *
     * @param error why the store refused the latest delete, if it did
     */
    public record Outcome(
            String id,
            String store,
            State state,
            @Nullable Instant checkedAt,
            @Nullable Leftovers held,
            @Nullable String error) {}

    /** Purges documents of the investigator's team, deleted already or not. Needs a transaction. */
    public Mono<UUID> start(Investigator by, Set<String> documentIds, StatedReason reason) {
        return extend(UUID.randomUUID(), by, documentIds, reason);
    }

    /** As {@link #start}, for work that comes in turns: adds to the purge with this id, which the first turn makes. */
    public Mono<UUID> extend(UUID id, Investigator by, Set<String> documentIds, StatedReason reason) {
        // Locked first, so that the parts which are read next are all that there will be.
        return ledger.lock(documentIds)
                .map(DocumentEntry::id)
                .collectList()
                .flatMap(undeleted -> histories
                        .find(documentIds)
                        .flatMap(found -> remove(by, found, documentIds.size()))
                        .then(holds.forDestroying(documentIds))
                        .then(ledger.markDeleted(undeleted, clock.instant())))
                .then(insert(id, by, documentIds, reason))
                .thenReturn(id);
    }

    public Mono<Purge> find(UUID id) {
        return database.sql(SELECT + "WHERE p.id = :id GROUP BY p.id")
                .bind("id", id)
                .mapProperties(Purge.class)
                .one();
    }

    public Flux<Purge> ofTeam(UUID teamId, PageRange range) {
        return database.sql(
                        SELECT + "WHERE p.team_id = :team GROUP BY p.id ORDER BY p.created_at DESC, p.id" + range.sql())
                .bind("team", teamId)
                .mapProperties(Purge.class)
                .all();
    }

    public Mono<List<Outcome>> outcomes(UUID id) {
        return database.sql("SELECT d.*, " + PurgeReadBacks.DELETING + " AS deleting,"
                        + " (SELECT max(dead_reason) FROM outbox WHERE document_id = d.document_id AND operation = 'REMOVE') AS error,"
                        + " (SELECT coalesce(adopted_from, store) FROM side JOIN pool ON pool.id = pool_id"
                        + " WHERE side.id = d.side_id) AS store"
                        + " FROM purged_document d WHERE purge_id = :id ORDER BY document_id")
                .bind("id", id)
                .map(Purges::outcome)
                .all()
                .collectList();
    }

    private Mono<Void> remove(Investigator by, List<DocumentHistory> documents, int wanted) {
        Map<Long, List<DocumentHistory>> bySide = new TreeMap<>();
        for (DocumentHistory history : documents) {
            bySide.computeIfAbsent(history.document().sideId(), side -> new ArrayList<>())
                    .add(history);
        }
        if (documents.size() < wanted
                || documents.stream()
                        .anyMatch(
                                one -> !one.document().teamId().equals(by.team().id()))) {
            throw Problem.of(CallError.NOT_FOUND, "Nothing was purged: not all of those are documents of one team.");
        }
        return Flux.fromIterable(bySide.keySet())
                .concatMap(pools::find)
                .concatMap(side -> remove(ChangeGrants.forPurging(by, side), requireNonNull(bySide.get(side.id()))))
                .then();
    }

    /** Every part is asked for again, which is how a second purge gets at what the store refused or only said it did. */
    private Mono<Void> remove(WriteGrant grant, List<DocumentHistory> documents) {
        return outbox.remove(
                        grant,
                        documents.stream()
                                .flatMap(document -> document.parts().stream())
                                .toList())
                .then(feed.announce(ChangeTopic.REMOVALS, grant.side().id()))
                .then(AfterTransaction.run(() -> outbox.committed(grant.side())));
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

    private static Outcome outcome(Readable row) {
        Instant checkedAt = row.get("checked_at", Instant.class);
        Leftovers held = checkedAt == null
                ? null
                : new Leftovers(
                        SqlColumns.number(row, "held_parts"),
                        SqlColumns.number(row, "held_chunks"),
                        SqlColumns.number(row, "held_memories"));
        String error = row.get("error", String.class);
        State state;
        if (held != null) {
            state = held.none() ? State.VERIFIED : State.STILL_HELD;
        } else {
            state = error != null ? State.REFUSED : SqlColumns.flag(row, "deleting") ? State.DELETING : State.CHECKING;
        }
        return new Outcome(
                SqlColumns.text(row, "document_id"), SqlColumns.text(row, "store"), state, checkedAt, held, error);
    }
}
