package dev.memgate.pool;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.SqlColumns;
import java.time.Duration;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Each team's policy. A change shows at once in this process, and within three seconds in the others. */
@Component
@RequiredArgsConstructor
public class Policies {

    private static final TeamPolicy NEVER_SET = new TeamPolicy(PolicyFormat.DEFAULT, 0);

    private final DatabaseClient database;
    private final ChangeFeed changes;
    private final FeedCache<UUID, TeamPolicy> recent =
            new FeedCache<>(this::version, this::stored, 100_000, Duration.ofMinutes(1));

    public Mono<TeamPolicy> of(UUID teamId) {
        return recent.get(teamId);
    }

    /** As the database has it now, or as the caller's transaction sees it. */
    public Mono<TeamPolicy> stored(UUID teamId) {
        return database.sql("SELECT policy::text, version FROM team_policy WHERE team_id = :team")
                .bind("team", teamId)
                .map(row -> new TeamPolicy(
                        PolicyFormat.readStored(SqlColumns.json(row, "policy")), SqlColumns.number(row, "version")))
                .one()
                .defaultIfEmpty(NEVER_SET);
    }

    private long version(UUID teamId) {
        return changes.version(ChangeTopic.ACCESS);
    }

    /** Stores the policy. Its version rises only if it differs from the one before. */
    public Mono<TeamPolicy> put(UUID teamId, Policy policy) {
        return database.sql("""
                        INSERT INTO team_policy AS old VALUES (:team, CAST(:policy AS jsonb), 1)
                        ON CONFLICT (team_id) DO UPDATE SET policy = excluded.policy,
                            version = old.version + CASE WHEN old.policy = excluded.policy THEN 0 ELSE 1 END
                        RETURNING version""")
                .bind("team", teamId)
                .bind("policy", PolicyFormat.write(policy).toString())
                .map(row -> new TeamPolicy(policy, SqlColumns.number(row, "version")))
                .one()
                .delayUntil(stored -> changes.announce(ChangeTopic.ACCESS));
    }
}
