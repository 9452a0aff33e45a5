package dev.memgate.outbox;

import dev.memgate.database.SqlParameters;
import dev.memgate.pool.PoolSide;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The removals that a legal hold has put off. Every removal passes here, so none can take held text out of a store. */
@Component
@RequiredArgsConstructor
public class HeldRemovals {
    private static final String FREE = """
        CASE WHEN r.document_id IS NULL THEN NOT EXISTS (SELECT FROM held_side WHERE id = r.side_id)
            ELSE NOT EXISTS (SELECT FROM held_document WHERE id = r.document_id) END""";

    /** The target is a part, or with no document a memory. */
    public record Removal(String target, @Nullable String documentId) {}

    private final DatabaseClient database;

    /** Puts off those of the parts that are held, and gives their ids. */
    Mono<Set<String>> putOffParts(List<String> partIds) {
        return putOff(
                "SELECT p.side_id, p.id, p.document_id FROM part p WHERE p.id = ANY(:ids)"
                        + " AND EXISTS (SELECT FROM held_document WHERE id = p.document_id)",
                Map.of("ids", SqlParameters.texts(partIds)));
    }

    Mono<Set<String>> putOffMemories(PoolSide side, List<String> memoryIds) {
        return putOff(
                "SELECT DISTINCT s.id, memory, NULL FROM held_side s, unnest(:ids) memory WHERE s.id = :side",
                Map.of("ids", SqlParameters.texts(memoryIds), "side", side.id()));
    }

    /** The sides that have a removal which no hold covers any more. */
    public Flux<Long> sidesToRelease() {
        return database.sql("SELECT DISTINCT side_id FROM held_removal r WHERE " + FREE)
                .mapValue(Long.class)
                .all();
    }

    /** Takes some such removals off the list. It belongs in the transaction that queues them. */
    public Flux<Removal> release(long sideId, int limit) {
        return database.sql("""
                DELETE FROM held_removal WHERE side_id = :side AND target IN (
                    SELECT target FROM held_removal r WHERE side_id = :side AND %s LIMIT :limit)
                RETURNING target, document_id""".formatted(FREE))
                .bind("side", sideId)
                .bind("limit", limit)
                .mapProperties(Removal.class)
                .all();
    }

    private Mono<Set<String>> putOff(String held, Map<String, Object> values) {
        return database.sql("INSERT INTO held_removal " + held
                        + " ON CONFLICT (side_id, target) DO UPDATE SET target = excluded.target RETURNING target")
                .bindValues(values)
                .mapValue(String.class)
                .all()
                .collect(Collectors.toSet());
    }
}
