package dev.memgate.pool;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.KnownAnswers;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Which pools of other teams each team asks for, and which of them are on offer. */
@Component
@RequiredArgsConstructor
public class Subscriptions {

    private static final String SELECT = """
            WITH mine AS (SELECT policy, endorsed FROM team_policy WHERE team_id = :team),
            named (name, company) AS (
                SELECT jsonb_array_elements_text(policy -> 'subscribe'), false FROM mine
                UNION ALL SELECT t.name || '/' || c.name, true FROM company_pool c JOIN team t ON t.id = c.team_id),
            wanted AS (
                SELECT t.id AS team_id, t.name AS team, split_part(n.name, '/', 2) AS pool, bool_or(n.company) AS company
                FROM named n JOIN team t ON t.name = split_part(n.name, '/', 1) WHERE t.id <> :team GROUP BY n.name, t.id),
            shared AS (
                SELECT s.id, s.team_id, w.pool, p.store FROM wanted w
                JOIN pool p ON p.team_id = w.team_id AND p.member_id IS NULL AND p.label = 'shared:' || w.pool
                JOIN side s ON s.pool_id = p.id AND s.member_id IS NULL AND s.adopted_from IS NULL)
            SELECT w.*, coalesce(p.policy -> 'publish' @> to_jsonb(w.pool), false) AS published,
                EXISTS (SELECT FROM mine WHERE :prefix || w.team || '/' || w.pool = ANY (endorsed)) AS by_admin,
                coalesce(p.policy ->> 'captures' = 'shared', false) OR EXISTS (
                    SELECT FROM shared s JOIN document d ON d.side_id = s.id
                    WHERE (s.team_id, s.pool) = (w.team_id, w.pool) AND d.kind = 'TRANSCRIPT' AND d.deleted_at IS NULL
                ) AS transcripts,
                EXISTS (SELECT FROM mine WHERE policy ->> 'store' = :local) AS local_only,
                EXISTS (SELECT FROM shared s WHERE (s.team_id, s.pool) = (w.team_id, w.pool) AND s.store <> :local) AS upstream
            FROM wanted w LEFT JOIN team_policy p ON p.team_id = w.team_id ORDER BY w.team, w.pool""";

    private final DatabaseClient database;
    private final ChangeFeed changes;
    private final FeedCache<UUID, List<Subscription>> byTeam =
            new FeedCache<>(this::version, this::load, 100_000, Duration.ofMinutes(1));

    /** Those that the team's policy lists, and the company's. One that names no team is left out. */
    public Mono<List<Subscription>> of(UUID teamId) {
        return byTeam.get(teamId);
    }

    public List<Subscription> of(UUID teamId, KnownAnswers known) {
        return known.get(byTeam, teamId);
    }

    /** The names in the team's policy under which no pool has been written to, such as a mistyped one. */
    public Flux<String> unwritten(UUID teamId) {
        return database.sql("""
                        SELECT wanted FROM team_policy, jsonb_array_elements_text(policy -> 'subscribe') wanted
                        WHERE team_id = :team AND NOT EXISTS (
                            SELECT FROM pool p JOIN team t ON t.id = p.team_id WHERE p.member_id IS NULL
                                AND t.name = split_part(wanted, '/', 1) AND p.label = 'shared:' || split_part(wanted, '/', 2))""").bind("team", teamId).mapValue(String.class).all();
    }

    /** What other teams publish, each as team/pool. */
    public Flux<String> onOffer(UUID teamId) {
        return database.sql("""
                        SELECT t.name || '/' || jsonb_array_elements_text(p.policy -> 'publish')
                        FROM team_policy p JOIN team t ON t.id = p.team_id WHERE t.id <> :team ORDER BY 1 LIMIT 1000""").bind("team", teamId).mapValue(String.class).all();
    }

    /** The labels of the team's pools that every team recalls. */
    public Flux<String> companyPools(UUID teamId) {
        return database.sql("SELECT name FROM company_pool WHERE team_id = :team")
                .bind("team", teamId)
                .mapValue(String.class)
                .all()
                .map(name -> PoolName.pinned(name).label());
    }

    /** Needs a transaction. The label must be that of a named pool. */
    public Mono<Void> setCompanyPool(UUID teamId, String label, boolean company) {
        String name = label.substring(label.indexOf(':') + 1);
        if (!PoolName.pinned(name).label().equals(label)) {
            return Mono.error(Problem.of(
                    CallError.CONFLICT, "Only a pool with a name can be the company's. Pin its repository first."));
        }
        Mono<Void> withinLimit = database.sql("SELECT count(*) FROM company_pool")
                .mapValue(Long.class)
                .one()
                .filter(count -> company && count > SharingFormat.MAX_SUBSCRIPTIONS)
                .flatMap(count -> Mono.error(Problem.of(
                        CallError.CONFLICT, "The company can have " + SharingFormat.MAX_SUBSCRIPTIONS + " pools.")));
        return database.sql(
                        company
                                ? "INSERT INTO company_pool VALUES (:team, :name) ON CONFLICT DO NOTHING"
                                : "DELETE FROM company_pool WHERE team_id = :team AND name = :name")
                .bind("team", teamId)
                .bind("name", name)
                .then()
                .then(withinLimit)
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    private long version(UUID teamId) {
        return changes.version(ChangeTopic.ACCESS);
    }

    private Mono<List<Subscription>> load(UUID teamId) {
        return database.sql(SELECT)
                .bind("team", teamId)
                .bind("prefix", Policy.SUBSCRIPTION_ENTRY)
                .bind("local", StoreNames.LOCAL)
                .mapProperties(Subscription.class)
                .all()
                .collectList();
    }
}
