package dev.memgate.pool;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.KnownAnswers;
import dev.memgate.database.SqlColumns;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each team's policy. A change shows at once in this process, and within three seconds in the others. */
@Component
@RequiredArgsConstructor
public class Policies {

    private static final TeamPolicy NEVER_SET = new TeamPolicy(PolicyFormat.DEFAULT, 0, Set.of());

    private final DatabaseClient database;
    private final ChangeFeed changes;
    private final FeedCache<UUID, TeamPolicy> recent =
            new FeedCache<>(this::version, this::stored, 100_000, Duration.ofMinutes(1));

    public Mono<TeamPolicy> of(UUID teamId) {
        return recent.get(teamId);
    }

    public TeamPolicy of(UUID teamId, KnownAnswers known) {
        return known.get(recent, teamId);
    }

    /** As the database has it now, or as the caller's transaction sees it. */
    public Mono<TeamPolicy> stored(UUID teamId) {
        return database.sql("SELECT policy::text, version, endorsed FROM team_policy WHERE team_id = :team")
                .bind("team", teamId)
                .map(row -> new TeamPolicy(
                        PolicyFormat.readStored(SqlColumns.json(row, "policy")),
                        SqlColumns.number(row, "version"),
                        Set.of(requireNonNull(row.get("endorsed", String[].class)))))
                .one()
                .defaultIfEmpty(NEVER_SET);
    }

    private long version(UUID teamId) {
        return changes.version(ChangeTopic.ACCESS);
    }

    /** Stores the policy, in a transaction that has locked the team. Its version rises only if it differs from the one before. */
    public Mono<TeamPolicy> put(UUID teamId, Policy policy, PolicyAuthor author) {
        return stored(teamId)
                .delayUntil(before -> withdraw(teamId, before.policy(), policy))
                .map(before -> author.endorses(before, policy))
                .flatMap(endorsed -> database.sql("""
                        INSERT INTO team_policy AS old VALUES (:team, CAST(:policy AS jsonb), 1, :endorsed)
                        ON CONFLICT (team_id) DO UPDATE SET policy = excluded.policy, endorsed = excluded.endorsed,
                            version = old.version + CASE WHEN old.policy = excluded.policy THEN 0 ELSE 1 END
                        RETURNING version""")
                        .bind("team", teamId)
                        .bind("policy", PolicyFormat.toStore(policy).toString())
                        .bind("endorsed", endorsed.toArray(String[]::new))
                        .map(row -> new TeamPolicy(policy, SqlColumns.number(row, "version"), endorsed))
                        .one())
                .delayUntil(stored -> changes.announce(ChangeTopic.ACCESS));
    }

    /** Withdrawing a publication ends every subscription to it, those that an admin made too. */
    private Mono<Void> withdraw(UUID teamId, Policy before, Policy after) {
        return Flux.fromIterable(before.sharing().publish())
                .filter(pool -> !after.sharing().publish().contains(pool))
                .concatMap(pool -> database.sql("""
                                UPDATE team_policy SET endorsed = array_remove(endorsed, entry)
                                FROM (SELECT :prefix || name || '/' || :pool AS entry FROM team WHERE id = :team) withdrawn
                                WHERE entry = ANY (endorsed)""")
                        .bindValues(Map.of("prefix", Policy.SUBSCRIPTION_ENTRY, "pool", pool, "team", teamId))
                        .then())
                .then();
    }
}
