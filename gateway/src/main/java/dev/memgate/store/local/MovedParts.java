package dev.memgate.store.local;

import dev.memgate.database.SqlColumns;
import dev.memgate.input.Json;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.OutgoingPart;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the local store still holds of a side that has moved. The ledger's parts say what has become of each. */
@Component
@RequiredArgsConstructor
public final class MovedParts {

    /** Whether {@code part t} goes to the new store. One that a legal hold preserves does, although it is deleted. */
    private static final String MOVES =
            "(t.state NOT IN ('DELETING', 'DELETED') OR EXISTS (SELECT FROM held_removal WHERE side_id = t.side_id AND target = t.id))";

    private final DatabaseClient database;

    /** The ids of the oldest parts that have not been queued for the new store. */
    public Flux<String> waiting(PoolSide side, int limit) {
        return ids(side, "NOT l.queued AND " + MOVES, limit);
    }

    /** The ids of parts that the new store has processed, or that have been deleted, unless a legal hold preserves some of their text. */
    public Flux<String> spare(PoolSide side, int limit) {
        return ids(
                side,
                "(t.state IN ('DELETING', 'DELETED') OR (l.queued AND t.state IN ('PROCESSED', 'EMPTY')))"
                        + " AND NOT EXISTS (SELECT FROM held_removal WHERE side_id = t.side_id AND (target = t.id OR document_id IS NULL))",
                limit);
    }

    /**
     * Marks the part as queued and gives it, less what was forgotten, so perhaps blank. Empty if it was already marked.
     * Belongs in the transaction that queues it.
     */
    public Mono<OutgoingPart> take(PoolSide side, String partId) {
        return database.sql("""
                        UPDATE local_part l SET queued = true FROM part t
                        WHERE l.side_id = :side AND l.id = :id AND NOT l.queued
                          AND t.id = l.id AND %s
                        RETURNING l.metadata::text AS metadata, t.created_at, t.search_only,
                            (SELECT coalesce(string_agg(content, '' ORDER BY position), '') FROM local_chunk c
                             WHERE part_seq = l.seq AND NOT forgotten AND NOT EXISTS (
                                 SELECT FROM forgotten_memory WHERE side_id = :side AND memory_id = c.id)) AS content""".formatted(MOVES))
                .bind("side", side.id())
                .bind("id", partId)
                .map(row -> {
                    String date = SqlColumns.instant(row, "created_at").toString();
                    var options =
                            new IngestOptions(null, Metadata.EMPTY, date, SqlColumns.flag(row, "search_only"), false);
                    Metadata metadata = Json.storedMetadata(SqlColumns.json(row, "metadata"));
                    return new OutgoingPart(partId, SqlColumns.text(row, "content"), metadata, options, null);
                })
                .one();
    }

    private Flux<String> ids(PoolSide side, String condition, int limit) {
        return database.sql("SELECT l.id FROM local_part l JOIN part t ON t.id = l.id WHERE l.side_id = :side AND "
                        + condition + " ORDER BY l.seq LIMIT :limit")
                .bind("side", side.id())
                .bind("limit", limit)
                .mapValue(String.class)
                .all();
    }
}
