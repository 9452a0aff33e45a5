package dev.memgate.outbox;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The outbox table as delivery sees it: what is next, and what became of it. */
@Component
@RequiredArgsConstructor
class OutboxQueue {

    private static final int LOOKAHEAD = 300;
    private static final int MAX_BATCH_BYTES = 2 * 1024 * 1024;

    /** Rows are locked in one order everywhere, so that a delivery and a delete cannot deadlock. */
    private static final String OF_IDS = " WHERE id = ANY (ARRAY(SELECT id FROM outbox WHERE id"
            + SqlParameters.isIn(":ids") + " ORDER BY id FOR UPDATE))";

    private final DatabaseClient database;
    private final Clock clock;

    /** How many changes a team has waiting, counted no further than the limit. */
    Mono<Integer> size(UUID teamId, int limit) {
        return database.sql("""
                        SELECT count(*)::integer
                        FROM (SELECT FROM outbox WHERE team_id = :team AND dead_reason IS NULL LIMIT :limit) some_rows""")
                .bind("team", teamId)
                .bind("limit", limit)
                .mapValue(Integer.class)
                .one();
    }

    Flux<Long> sidesWithWork() {
        return database.sql("SELECT DISTINCT side_id FROM outbox WHERE dead_reason IS NULL AND due_at <= :now")
                .bind("now", clock.instant())
                .mapValue(Long.class)
                .all();
    }

    /**
     * The oldest changes of a side that can go in one call. Text that waits holds up the rest of its document, any
     * other change only its own part, and nothing holds up another document: one that has failed goes behind those that were due before its retry.
     */
    Mono<List<QueuedChange>> next(long sideId, int limit) {
        // With "=", the planner may walk every side's changes in the order of their ids.
        return database.sql("SELECT * FROM (SELECT due_at, " + QueuedChange.COLUMNS + """
                         FROM outbox o WHERE side_id BETWEEN :side AND :side AND dead_reason IS NULL AND due_at <= :now
                        AND NOT EXISTS (
                            SELECT FROM outbox earlier
                            WHERE earlier.document_id = o.document_id AND earlier.id < o.id
                            AND earlier.dead_reason IS NULL AND earlier.due_at > :now
                            AND (earlier.target = o.target OR earlier.operation IN ('ADD', 'UPLOAD'))
                            OFFSET 0)
                        ORDER BY side_id, id LIMIT :limit) due
                        ORDER BY first_value(due_at) OVER (PARTITION BY document_id ORDER BY id), id""")
                .bind("side", sideId)
                .bind("now", clock.instant())
                .bind("limit", LOOKAHEAD)
                .map(QueuedChange::read)
                .all()
                .collectList()
                .map(due -> oneBatch(due, limit));
    }

    private static List<QueuedChange> oneBatch(List<QueuedChange> due, int limit) {
        List<QueuedChange> batch = new ArrayList<>();
        Set<@Nullable String> passedOver = new HashSet<>();
        long bytes = 0;
        for (QueuedChange change : due) {
            boolean fits = batch.size() < limit && bytes + change.bytes() <= MAX_BATCH_BYTES;
            if (batch.isEmpty()
                    || (fits && change.travelsWith(batch.get(0)) && !passedOver.contains(change.documentId()))) {
                batch.add(change);
                bytes += change.bytes();
            } else {
                passedOver.add(change.documentId());
            }
        }
        return batch;
    }

    /**
     * Notes that the rows are about to leave and gives their payloads. A row that a delete has withdrawn is missing
     * from the result; one that is in it will be followed by a removal.
     */
    Mono<Map<Long, byte[]>> claim(List<QueuedChange> changes) {
        String update = """
                UPDATE outbox SET sent_at = CASE WHEN operation IN %s THEN :now ELSE sent_at END %s
                RETURNING id, encode(payload, 'hex') AS payload""".formatted(OutboxOperation.CARRYING_TEXT, OF_IDS);
        return of(update, changes)
                .bind("now", clock.instant())
                .map(row -> Map.entry(
                        SqlColumns.number(row, "id"), // The driver would check each byte with a regular expression.
                        HexFormat.of().parseHex(requireNonNullElse(row.get("payload", String.class), ""))))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    Mono<Void> erase(List<QueuedChange> changes) {
        return changes.isEmpty()
                ? Mono.empty()
                : of("DELETE FROM outbox" + OF_IDS, changes).then();
    }

    Mono<Void> postpone(List<QueuedChange> changes, Duration longest) {
        if (changes.isEmpty()) {
            return Mono.empty();
        }
        // The change with the fewest failures sets the wait, so that a new one is not delayed by an old one in its
        // batch.
        int failures = changes.stream().mapToInt(QueuedChange::attempts).min().orElseThrow();
        return of("UPDATE outbox SET attempts = attempts + 1, due_at = :due" + OF_IDS, changes)
                .bind("due", clock.instant().plus(RetryBackoff.after(failures, longest)))
                .then();
    }

    /** Makes each row travel alone, to find the one for which the store refused or failed them all. */
    Mono<Void> separate(List<QueuedChange> changes) {
        return of("UPDATE outbox SET batch = NULL" + OF_IDS, changes).then();
    }

    Mono<Void> bury(QueuedChange change, String reason) {
        return of("UPDATE outbox SET dead_reason = :reason" + OF_IDS, List.of(change))
                .bind("reason", reason)
                .then();
    }

    private DatabaseClient.GenericExecuteSpec of(String sql, List<QueuedChange> changes) {
        return database.sql(sql)
                .bind("ids", changes.stream().map(QueuedChange::id).toArray(Long[]::new));
    }
}
