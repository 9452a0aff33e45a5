package dev.memgate.ledger;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.pool.PoolSide;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Finds documents for an investigation. Unlike {@link VisibleDocuments} it hides none, so no agent's call may come here. */
@Component
@RequiredArgsConstructor
public class DocumentHistories {

    private static final String SELECT = """
            SELECT d.*,
                (SELECT max(removed_at) FROM part WHERE document_id = d.id HAVING bool_and(state = 'DELETED')) AS removed_at,
                ARRAY(SELECT DISTINCT quarantine_id FROM quarantined_document WHERE document_id = d.id) AS quarantines
            FROM document d
            """;

    private final DatabaseClient database;

    public Mono<DocumentHistory> find(String id) {
        return find(List.of(id)).mapNotNull(found -> found.isEmpty() ? null : found.get(0));
    }

    /** Those that there are, oldest first. */
    public Mono<List<DocumentHistory>> find(Collection<String> ids) {
        return read(database.sql(SELECT + "WHERE d.id = ANY(:ids) ORDER BY d.sequence")
                .bind("ids", SqlParameters.texts(ids)));
    }

    /** Documents on these sides of which one write had this fingerprint. */
    public Mono<List<DocumentHistory>> withFingerprint(List<PoolSide> sides, String fingerprint, int limit) {
        return read(database.sql(
                        SELECT + "WHERE d.side_id = ANY(:sides) AND d.id IN"
                                + " (SELECT document_id FROM part WHERE fingerprint = :fingerprint) ORDER BY d.sequence LIMIT :limit")
                .bind("sides", ids(sides))
                .bind("fingerprint", fingerprint)
                .bind("limit", limit));
    }

    /** A side's undeleted documents from before a time, oldest first, going on after one of them. */
    public Mono<List<DocumentHistory>> page(PoolSide side, Instant before, @Nullable String afterId, int limit) {
        var query = database.sql(SELECT + "WHERE d.side_id = :side AND d.deleted_at IS NULL AND d.created_at < :before"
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
        return database.sql(
                        "SELECT count(*) FROM document WHERE side_id = ANY(:sides) AND deleted_at IS NULL AND created_at < :before")
                .bind("sides", ids(sides))
                .bind("before", before)
                .map(row -> SqlColumns.number(row, "count"))
                .one();
    }

    private Mono<List<DocumentHistory>> read(DatabaseClient.GenericExecuteSpec query) {
        return query.map(row -> new DocumentHistory(
                        DocumentEntry.read(row),
                        List.of(),
                        row.get("deleted_at", Instant.class),
                        row.get("removed_at", Instant.class),
                        List.of(requireNonNull(row.get("quarantines", UUID[].class)))))
                .all()
                .collectList()
                .flatMap(this::withParts);
    }

    private Mono<List<DocumentHistory>> withParts(List<DocumentHistory> bare) {
        return database.sql("SELECT * FROM part WHERE document_id = ANY(:ids) ORDER BY document_id, number")
                .bind("ids", bare.stream().map(DocumentHistory::id).toArray(String[]::new))
                .map(PartEntry::read)
                .all()
                .collect(Collectors.groupingBy(PartEntry::documentId))
                .map(parts -> bare.stream()
                        .map(one -> new DocumentHistory(
                                one.document(),
                                parts.getOrDefault(one.id(), List.of()),
                                one.deletedAt(),
                                one.deletedAt() == null ? null : one.removedAt(),
                                one.quarantines()))
                        .toList());
    }

    private static Long[] ids(List<PoolSide> sides) {
        return sides.stream().map(PoolSide::id).toArray(Long[]::new);
    }
}
