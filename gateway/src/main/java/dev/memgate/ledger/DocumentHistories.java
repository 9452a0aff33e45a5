package dev.memgate.ledger;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.pool.PoolSide;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds documents for an investigation. Unlike {@link VisibleDocuments} it hides none, so no agent's call may come here. */
@Component
@RequiredArgsConstructor
public class DocumentHistories {

    private static final String SELECT = """
            SELECT d.*,
                (SELECT max(removed_at) FROM part WHERE document_id = d.id AND d.deleted_at IS NOT NULL
                    HAVING bool_and(state = 'DELETED')) AS removed_at,
                ARRAY(SELECT DISTINCT quarantine_id FROM quarantined_document WHERE document_id = d.id) AS quarantines,
                EXISTS (SELECT FROM held_document WHERE id = d.id) AS held,
                ARRAY(SELECT id FROM part p WHERE document_id = d.id AND state = 'FAILED'
                    AND NOT EXISTS (SELECT FROM outbox WHERE document_id = d.id AND target = p.id)) AS discarded
            FROM document d
            """;

    /** Whether a store may hold some of {@code document d}: it is not deleted, or not confirmed to be gone. */
    private static final String MAY_BE_HELD = """
            (d.deleted_at IS NULL OR EXISTS (SELECT FROM part WHERE document_id = d.id AND state = 'DELETING')
                OR d.id IN (SELECT document_id FROM purged_document WHERE verified_at IS NULL))""";

    private final DatabaseClient database;

    public Mono<DocumentHistory> find(String id) {
        return find(List.of(id)).mapNotNull(found -> found.isEmpty() ? null : found.get(0));
    }

    /** Those that there are, oldest first. */
    public Mono<List<DocumentHistory>> find(Collection<String> ids) {
        return read(database.sql(SELECT + "WHERE d.id = ANY(:ids) ORDER BY d.sequence")
                .bind("ids", SqlParameters.texts(ids)));
    }

    /** The first part of each write on these sides that had this fingerprint, the oldest first. */
    public Flux<PartEntry> writesWith(List<PoolSide> sides, String fingerprint, int limit) {
        return database.sql("""
                        SELECT DISTINCT ON (created_at, document_id) * FROM part
                        WHERE fingerprint = :fingerprint AND side_id = ANY(:sides)
                        ORDER BY created_at, document_id, number LIMIT :limit""")
                .bind("sides", PoolSide.ids(sides))
                .bind("fingerprint", fingerprint)
                .bind("limit", limit)
                .map(PartEntry::read)
                .all();
    }

    /** The documents from before a time that a side's store may hold, oldest first, going on after one of them. */
    public Mono<List<DocumentHistory>> page(PoolSide side, Instant before, @Nullable String afterId, int limit) {
        var query = database.sql(SELECT + "WHERE d.side_id = :side AND d.created_at < :before AND " + MAY_BE_HELD
                        + (afterId == null
                                ? ""
                                : " AND (d.created_at, d.sequence) > (SELECT created_at, sequence FROM document WHERE id = :after)")
                        + " ORDER BY d.created_at, d.sequence LIMIT :limit")
                .bind("side", side.id())
                .bind("before", before)
                .bind("limit", limit);
        return read(afterId == null ? query : query.bind("after", afterId));
    }

    /** How many documents the pages of these sides hold. */
    public Mono<Long> count(List<PoolSide> sides, Instant before) {
        return database.sql("SELECT count(*) FROM document d WHERE side_id = ANY(:sides) AND created_at < :before AND "
                        + MAY_BE_HELD)
                .bind("sides", PoolSide.ids(sides))
                .bind("before", before)
                .map(row -> SqlColumns.number(row, "count"))
                .one();
    }

    private Mono<List<DocumentHistory>> read(DatabaseClient.GenericExecuteSpec query) {
        return query.map(row -> new DocumentHistory(
                        DocumentEntry.read(row),
                        new ArrayList<>(),
                        row.get("deleted_at", Instant.class),
                        row.get("removed_at", Instant.class),
                        List.of(requireNonNull(row.get("quarantines", UUID[].class))),
                        List.of(requireNonNull(row.get("discarded", String[].class))),
                        SqlColumns.flag(row, "held")))
                .all()
                .collectMap(DocumentHistory::id, history -> history, LinkedHashMap::new)
                .delayUntil(this::addParts)
                .map(byId -> List.copyOf(byId.values()));
    }

    private Flux<PartEntry> addParts(Map<String, DocumentHistory> byId) {
        return database.sql("SELECT * FROM part WHERE document_id = ANY(:ids) ORDER BY document_id, number")
                .bind("ids", SqlParameters.texts(byId.keySet()))
                .map(PartEntry::read)
                .all()
                .doOnNext(part ->
                        requireNonNull(byId.get(part.documentId())).parts().add(part));
    }
}
