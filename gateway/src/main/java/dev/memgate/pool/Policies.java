package dev.memgate.pool;

import dev.memgate.database.AfterTransaction;
import dev.memgate.database.SqlColumns;
import dev.memgate.team.Leases;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Each team's policy. A change shows at once in this process, and within three seconds in the others. */
@Component
@RequiredArgsConstructor
public class Policies {

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final TeamPolicy NEVER_SET = new TeamPolicy(PolicyFormat.DEFAULT, 0);

    private record Read(Leases.Lease lease, Mono<TeamPolicy> policy) {}

    private final DatabaseClient database;
    private final Leases leases;
    private final Map<UUID, Read> recent = new ConcurrentHashMap<>();

    public Mono<TeamPolicy> of(UUID teamId) {
        return Mono.defer(() -> recent.compute(
                        teamId,
                        (team, known) ->
                                known != null && known.lease().holds() ? known : new Read(leases.take(), shared(team)))
                .policy());
    }

    /** One read for all who ask. It drops the first asker's context, so as not to run in their transaction. */
    private Mono<TeamPolicy> shared(UUID teamId) {
        return stored(teamId)
                .timeout(PATIENCE)
                .doOnError(failure -> recent.remove(teamId))
                .contextWrite(context -> Context.empty())
                .cache();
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
                .delayUntil(stored -> AfterTransaction.run(() -> recent.remove(teamId)));
    }
}
