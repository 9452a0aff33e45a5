package dev.memgate.pool;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlParameters;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Moves pools from the local store to an upstream. They switch at once, and the outbox sends their text after. */
@Component
@RequiredArgsConstructor
public class PoolMoves {

    /**
     * A move and how far it has come, counted in parts.
     *
     * @param pool a label, or null for all of the team's local pools
     * @param remaining those not yet searchable in the upstream, failed ones included
     */
    public record Move(
            UUID id,
            @Nullable String pool,
            String upstream,
            long parts,
            long remaining,
            long failed,
            String createdBy,
            Instant createdAt) {}

    private static final String LOCAL_PARTS = """
            FROM pool p JOIN side s ON s.pool_id = p.id JOIN local_part l ON l.side_id = s.id
            """;

    private final DatabaseClient database;
    private final ChangeFeed changes;
    private final Clock clock;

    /** Belongs in a transaction. Empty when the team has no such pool on the local store. */
    public Mono<Move> start(UUID teamId, @Nullable String pool, String upstream, String by) {
        UUID id = UUID.randomUUID();
        var move = Map.of(
                "id", id, "team", teamId, "pool", SqlParameters.nullable(pool, String.class), "upstream", upstream);
        var record = database.sql("INSERT INTO move SELECT :id, :team, :pool, :upstream, count(*), :by, :now "
                        + LOCAL_PARTS + "WHERE p.move_id = :id")
                .bindValues(move)
                .bind("by", by)
                .bind("now", clock.instant());
        return database.sql("""
                        UPDATE pool SET store = :upstream, move_id = :id
                        WHERE team_id = :team AND store = 'local' AND label = coalesce(:pool, label)
                            AND NOT starts_with(label, :review)""")
                .bindValues(move)
                // What waits for review reaches no upstream.
                .bind("review", PoolName.REVIEW)
                .fetch()
                .rowsUpdated()
                .filter(pools -> pools > 0)
                .delayUntil(pools -> record.then().then(changes.announce(ChangeTopic.POOLS)))
                .flatMap(pools -> select("id", id, new PageRange(0, 1)).single());
    }

    /** Newest first. */
    public Flux<Move> of(UUID teamId, PageRange range) {
        return select("team_id", teamId, range);
    }

    /** The sides that the local store still holds text of, for moves that began before the time. */
    public Flux<Long> sidesLeaving(Instant before) {
        return database.sql("""
                        SELECT s.id FROM move m JOIN pool p ON p.move_id = m.id JOIN side s ON s.pool_id = p.id
                        WHERE m.created_at < :before AND EXISTS (SELECT FROM local_part WHERE side_id = s.id)""").bind("before", before).mapValue(Long.class).all();
    }

    private Flux<Move> select(String column, UUID key, PageRange range) {
        return database.sql("""
                        SELECT m.id, m.pool, m.upstream, greatest(m.parts, held.remaining) AS parts, held.*, m.created_by, m.created_at
                        FROM move m, LATERAL (SELECT count(*) AS remaining, count(*) FILTER (WHERE t.state = 'FAILED') AS failed
                            %s JOIN part t ON t.id = l.id WHERE p.move_id = m.id) held
                        WHERE m.%s = :key ORDER BY m.created_at DESC, m.id""".formatted(LOCAL_PARTS, column) + range.sql())
                .bind("key", key)
                .mapProperties(Move.class)
                .all();
    }
}
