package dev.memgate.ledger;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.input.Json;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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

    /**
     * What a store has said of a delivered part.
     *
     * @param memoryCount null where the store does not give one
     * @param nextCheck null unless the part stays {@link PartState#DELIVERED}
     */
    public record Progress(
            String partId,
            PartState state,
            boolean searchable,
            @Nullable Integer memoryCount,
            @Nullable Instant nextCheck) {

        public static Progress ended(String partId, PartState state, @Nullable Integer memoryCount) {
            return new Progress(partId, state, false, memoryCount, null);
        }

        public static Progress pending(String partId, boolean searchable, Instant nextCheck) {
            return new Progress(partId, PartState.DELIVERED, searchable, null, nextCheck);
        }
    }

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

    /** For a store that processes a part as it takes it. */
    public Mono<Void> deliveredAndProcessed(Collection<String> partIds) {
        return update(
                        "state = 'PROCESSED', reason = NULL, delivered_at = :now, memory_count = NULL, next_check_at = NULL",
                        LIVE,
                        partIds)
                .bind("now", clock.instant())
                .then();
    }

    public Mono<Void> storedAs(String partId, String storeId) {
        return update("store_id = :storeId", "", List.of(partId))
                .bind("storeId", storeId)
                .then();
    }

    /** One statement for all that a check has learnt, however the parts differ. A part that was searchable stays so. */
    public Mono<Void> checked(List<Progress> parts) {
        if (parts.isEmpty()) {
            return Mono.empty();
        }
        String assignments = """
                (state, searchable, memory_count, next_check_at) = (
                    SELECT told.state, CASE WHEN told.searchable THEN true ELSE part.searchable END,
                           CASE WHEN told.state = 'DELIVERED' THEN part.memory_count ELSE told."memoryCount" END, told."nextCheck"
                    FROM jsonb_to_record((SELECT CAST(:progress AS jsonb)) -> part.id)
                        AS told (state text, searchable boolean, "memoryCount" integer, "nextCheck" timestamptz))""";
        Map<String, Progress> byId = parts.stream().collect(Collectors.toMap(Progress::partId, part -> part));
        return update(assignments, DELIVERED, byId.keySet())
                .bind("progress", Json.MAPPER.writeValueAsString(byId))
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
