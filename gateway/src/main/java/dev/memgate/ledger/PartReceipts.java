package dev.memgate.ledger;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Moves parts from one {@link PartState} to the next, as the outbox learns what became of them. */
@Component
@RequiredArgsConstructor
public class PartReceipts {

    /** Rows are locked in one order everywhere, so that a delivery and a delete cannot deadlock. */
    private static final String OF_IDS = " WHERE id = ANY (ARRAY(SELECT id FROM part WHERE id"
            + SqlParameters.isIn(":ids") + " ORDER BY id FOR UPDATE))";

    private static final String LIVE = " AND state NOT IN ('DELETING', 'DELETED')";

    /** With "=", the planner may go through the index of all unsettled parts rather than look up the ids. */
    private static final String DELIVERED = " AND state IS NOT DISTINCT FROM 'DELIVERED'";

    private final DatabaseClient database;
    private final Clock clock;

    public Mono<Void> accepted(Collection<String> partIds) {
        return update("state = 'ACCEPTED', reason = NULL", LIVE, partIds).then();
    }

    public Mono<Void> delivered(Collection<String> partIds, Instant firstCheck) {
        return update("state = 'DELIVERED', reason = NULL, delivered_at = :now, next_check_at = :check", LIVE, partIds)
                .bind("now", clock.instant())
                .bind("check", firstCheck)
                .then();
    }

    public Mono<Void> storedAs(String partId, String storeId) {
        return update("store_id = :storeId", "", List.of(partId))
                .bind("storeId", storeId)
                .then();
    }

    public Mono<Void> checkAgain(Collection<String> partIds, Instant at) {
        return update("next_check_at = :at", DELIVERED, partIds).bind("at", at).then();
    }

    public Mono<Void> searchable(Collection<String> partIds) {
        return update("searchable = true", DELIVERED, partIds).then();
    }

    /** The count is null where the store does not give one. */
    public Mono<Void> processed(Collection<String> partIds, PartState state, @Nullable Integer memoryCount) {
        return update("state = :state, memory_count = :count, next_check_at = NULL", DELIVERED, partIds)
                .bind("state", state.name())
                .bind("count", SqlParameters.nullable(memoryCount, Integer.class))
                .then();
    }

    public Mono<Void> failed(String partId, String reason) {
        return update("state = 'FAILED', reason = :reason, next_check_at = NULL", LIVE, List.of(partId))
                .bind("reason", reason)
                .then();
    }

    public Mono<Void> deleting(Collection<String> partIds) {
        return update("state = 'DELETING', next_check_at = NULL", LIVE, partIds).then();
    }

    public Mono<Void> deleted(Collection<String> partIds) {
        return update("state = 'DELETED', next_check_at = NULL, removed_at = :now", "", partIds)
                .bind("now", clock.instant())
                .then();
    }

    public Mono<Void> forgotten(long sideId, Collection<String> memoryIds) {
        return database.sql(
                        "UPDATE forgotten_memory SET confirmed_at = :now WHERE side_id = :side AND memory_id = ANY(:ids)")
                .bind("now", clock.instant())
                .bind("side", sideId)
                .bind("ids", SqlParameters.texts(memoryIds))
                .then();
    }

    /** Part ids by the id that their store knows them by. */
    public Mono<Map<String, String>> byStoreId(Collection<String> partIds) {
        return database.sql("SELECT id, coalesce(store_id, id) AS store_id FROM part WHERE id = ANY(:ids)")
                .bind("ids", SqlParameters.texts(partIds))
                .map(row -> Map.entry(SqlColumns.text(row, "store_id"), SqlColumns.text(row, "id")))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** Those of the parts that are files for which no store has given an id. */
    public Mono<List<String>> unconfirmedUploads(Collection<String> partIds) {
        return database.sql("SELECT id FROM part WHERE id = ANY(:ids) AND is_file AND store_id IS NULL")
                .bind("ids", SqlParameters.texts(partIds))
                .mapValue(String.class)
                .all()
                .collectList();
    }

    /** Empty while no store has taken the part. */
    public Mono<Instant> deliveredAt(String partId) {
        return database.sql("SELECT delivered_at FROM part WHERE id = :id AND delivered_at IS NOT NULL")
                .bind("id", partId)
                .mapValue(Instant.class)
                .one();
    }

    /** Sides with a part whose check is due, longest overdue first. */
    public Flux<Long> sidesToCheck(int limit) {
        return database.sql("""
                        SELECT side_id FROM part WHERE next_check_at <= :now
                        GROUP BY side_id ORDER BY min(next_check_at) LIMIT :limit""")
                .bind("now", clock.instant())
                .bind("limit", limit)
                .mapValue(Long.class)
                .all();
    }

    /** A side's parts that await a check, due or not, since one call can ask about them all. */
    public Flux<PartEntry> toCheck(long sideId, int limit) {
        return database.sql(
                        "SELECT * FROM part WHERE side_id = :side AND state = 'DELIVERED' ORDER BY next_check_at LIMIT :limit")
                .bind("side", sideId)
                .bind("limit", limit)
                .map(PartEntry::read)
                .all();
    }

    private DatabaseClient.GenericExecuteSpec update(String assignments, String condition, Collection<String> partIds) {
        return database.sql("UPDATE part SET " + assignments + OF_IDS + condition)
                .bind("ids", SqlParameters.texts(partIds));
    }
}
