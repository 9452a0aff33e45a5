package dev.memgate.ledger;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.PoolSide;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The ledger's entries for an adopted side: each of the upstream's documents is one part, known by its store id. */
@Component
@RequiredArgsConstructor
public class AdoptedDocuments {

    private static final int ROWS_PER_STATEMENT = 500;

    /** A document as the upstream holds it. Its metadata has been through the guards. */
    public record Found(String storeId, WriteKind kind, Metadata metadata, Instant createdAt, Instant updatedAt) {}

    private final DatabaseClient database;
    private final LedgerWriter ledger;

    /** Belongs in the adoption's transaction. */
    public Mono<Void> enter(PoolSide side, String tag, PartAuthor author, List<Found> found) {
        return Flux.fromIterable(found)
                .buffer(ROWS_PER_STATEMENT)
                .concatMap(batch -> enterBatch(side, tag, author, batch))
                .then();
    }

    /** Strikes the entries and asks nothing of the upstream. Deletes that are under way carry on. */
    public Mono<Void> strike(PoolSide side, Instant now) {
        return database.sql("""
                        WITH struck AS (
                            UPDATE document SET deleted_at = :now, metadata = '{}'
                            WHERE side_id = :side AND deleted_at IS NULL RETURNING id)
                        UPDATE part SET state = 'DELETED' WHERE document_id IN (SELECT id FROM struck)""").bind("now", now).bind("side", side.id()).then();
    }

    /** Part ids by store id, for those that are in the ledger, deleted or not. */
    public Mono<Map<String, String>> partIds(PoolSide side, Collection<String> storeIds) {
        return partIds(side, "store_id", storeIds);
    }

    /** The same, for these parts. */
    public Mono<Map<String, String>> ofParts(PoolSide side, Collection<String> partIds) {
        return partIds(side, "id", partIds);
    }

    /** The same, for these documents. */
    public Mono<Map<String, String>> ofDocuments(PoolSide side, Collection<String> documentIds) {
        return partIds(side, "document_id", documentIds);
    }

    /** How many of the side's documents are older than all of these parts: about where the upstream lists them. */
    public Mono<Long> rank(PoolSide side, Collection<String> partIds) {
        return database.sql("""
                        SELECT count(*) AS older FROM document WHERE side_id = :side AND deleted_at IS NULL
                        AND created_at < (SELECT min(created_at) FROM part WHERE id = ANY(:ids))""")
                .bind("side", side.id())
                .bind("ids", SqlParameters.texts(partIds))
                .map(row -> SqlColumns.number(row, "older"))
                .one();
    }

    private Mono<Map<String, String>> partIds(PoolSide side, String column, Collection<String> values) {
        if (values.isEmpty()) {
            return Mono.just(Map.of());
        }
        return database.sql("SELECT id, store_id FROM part WHERE side_id = :side AND store_id IS NOT NULL AND " + column
                        + " = ANY(:ids)")
                .bind("side", side.id())
                .bind("ids", SqlParameters.texts(values))
                .map(row -> Map.entry(SqlColumns.text(row, "store_id"), SqlColumns.text(row, "id")))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private Mono<Void> enterBatch(PoolSide side, String tag, PartAuthor author, List<Found> batch) {
        List<DocumentEntry> documents = batch.stream()
                .map(found -> new DocumentEntry(
                        DocumentEntry.newId(),
                        side.teamId(),
                        side.id(),
                        author.memberId(),
                        null,
                        tag,
                        found.kind(),
                        found.metadata(),
                        Map.of(),
                        1,
                        0,
                        "",
                        found.createdAt(),
                        found.updatedAt()))
                .toList();
        List<PartEntry> parts = documents.stream()
                .map(document -> new PartEntry(
                        document.id(),
                        1,
                        side.id(),
                        false,
                        author,
                        "",
                        "",
                        false,
                        0,
                        false,
                        false,
                        document.createdAt(),
                        PartState.PROCESSED,
                        null,
                        null))
                .toList();
        return ledger.save(documents, parts)
                .then(database.sql("""
                                UPDATE part SET store_id = given.store_id
                                FROM unnest(:parts, :storeIds) given (id, store_id) WHERE part.id = given.id""")
                        .bind("parts", parts.stream().map(PartEntry::id).toArray(String[]::new))
                        .bind("storeIds", batch.stream().map(Found::storeId).toArray(String[]::new))
                        .then());
    }
}
