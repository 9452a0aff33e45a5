package dev.memgate.ledger;

import dev.memgate.database.SqlColumns;
import dev.memgate.pool.PoolSide;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

/** Where anything may have to be withheld. One query answers for all the other sides, which are nearly all. */
record Unsettled(Set<Long> sides, Set<UUID> teams) {

    /** Removals count from the given time on. */
    static Mono<Unsettled> load(DatabaseClient database, Instant since) {
        return database.sql("""
                        SELECT side_id, CAST(NULL AS uuid) AS team_id FROM (
                            SELECT side_id FROM part WHERE state = 'DELETING'
                            UNION SELECT side_id FROM part WHERE removed_at > :since
                            UNION SELECT side_id FROM forgotten_memory WHERE confirmed_at IS NULL OR confirmed_at > :since
                            UNION SELECT side_id FROM purged_document WHERE verified_at IS NULL OR verified_at > :since
                        ) removal
                        UNION ALL
                        SELECT DISTINCT CAST(NULL AS bigint), team_id FROM quarantine WHERE lifted_at IS NULL""")
                .bind("since", since)
                .<Object>map(row -> row.get("team_id") == null
                        ? SqlColumns.number(row, "side_id")
                        : SqlColumns.uuid(row, "team_id"))
                .all()
                .collect(() -> new Unsettled(new HashSet<>(), new HashSet<>()), (found, id) -> {
                    if (id instanceof UUID team) {
                        found.teams.add(team);
                    } else {
                        found.sides.add((Long) id);
                    }
                });
    }

    boolean covers(PoolSide side) {
        return sides.contains(side.id()) || teams.contains(side.teamId());
    }
}
