package dev.memgate.pool;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.KnownAnswers;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.input.InputText;
import io.r2dbc.spi.Readable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The tables of pools and their sides. It checks no rights, so it stays inside this package. */
@Component
class SideTable {

    private static final int MAX_TEAM_NAME_IN_NAMESPACE = 60;
    private static final int MAX_CACHED = 200_000;
    private static final Duration KEEP = Duration.ofMinutes(30);
    private static final String SELECT = """
            SELECT s.id, s.team_id, s.member_id, s.namespace, p.label, coalesce(s.adopted_from, p.store) AS store
            FROM side s JOIN pool p ON p.id = s.pool_id
            """;

    /** The member is null for the shared side. */
    record Address(UUID teamId, PoolName pool, @Nullable UUID member) {}

    private final DatabaseClient database;
    private final ChangeFeed changes;

    /** It also remembers that a side is not there, which is what many reads find. */
    private final FeedCache<Address, PoolSide> byAddress;

    /** An id that is not there fails its load, so that its absence is not remembered. */
    private final FeedCache<Long, PoolSide> byId;

    SideTable(DatabaseClient database, ChangeFeed changes) {
        this.database = database;
        this.changes = changes;
        this.byAddress = new FeedCache<>(address -> version(address.teamId()), this::load, MAX_CACHED, KEEP);
        this.byId = new FeedCache<>(id -> changes.version(ChangeTopic.POOLS), this::loadById, MAX_CACHED, KEEP);
    }

    /** Rises whenever one of the team's pools, sides or adoptions may have changed. */
    long version(UUID teamId) {
        return changes.version(ChangeTopic.POOLS) + changes.version(ChangeTopic.SIDES, teamId);
    }

    Optional<PoolSide> find(Address address, KnownAnswers known) {
        return known.find(byAddress, address);
    }

    Mono<PoolSide> find(long id) {
        return byId.get(id).onErrorComplete(NoSuchElementException.class);
    }

    /** The team's shared sides and the member's private ones. */
    Flux<PoolSide> openTo(UUID teamId, UUID memberId) {
        return select(
                "s.team_id = :team AND (s.member_id IS NULL OR s.member_id = :member)",
                Map.of("team", teamId, "member", memberId));
    }

    Flux<PoolSide> ofTeam(UUID teamId) {
        return select("s.team_id = :team ORDER BY s.id", Map.of("team", teamId));
    }

    Mono<PoolSide> findOrMake(Address address, String teamName, String store) {
        return byAddress.get(address).switchIfEmpty(Mono.defer(() -> make(address, teamName, store)));
    }

    /** Gives the new side's id. A pool that this makes keeps its own sides on the store. */
    Mono<Long> makeAdopted(Address address, String store, String upstream, String namespace) {
        var insert = insertSide(address, namespace, upstream, " RETURNING id");
        return makePool(address, store).then(insert.mapValue(Long.class).one());
    }

    private DatabaseClient.GenericExecuteSpec insertSide(
            Address address, String namespace, @Nullable String adoptedFrom, String ending) {
        return database.sql("INSERT INTO side (pool_id, team_id, member_id, namespace, adopted_from)"
                        + " SELECT p.id, p.team_id, :member, :namespace, :upstream FROM pool p WHERE " + isPool(address)
                        + ending)
                .bindValues(poolParameters(address))
                .bind("member", SqlParameters.nullable(address.member(), UUID.class))
                .bind("namespace", namespace)
                .bind("upstream", SqlParameters.nullable(adoptedFrom, String.class));
    }

    private Mono<Void> makePool(Address address, String store) {
        return database.sql("""
                        INSERT INTO pool (team_id, member_id, label, store) VALUES (:team, :owner, :label, :store)
                        ON CONFLICT DO NOTHING""")
                .bind("team", address.teamId())
                .bind("owner", SqlParameters.nullable(address.pool().owner(), UUID.class))
                .bind("label", address.pool().label())
                .bind("store", store)
                .then();
    }

    private Mono<PoolSide> make(Address address, String teamName, String store) {
        var insert = insertSide(address, newNamespace(teamName), null, " ON CONFLICT DO NOTHING");
        return makePool(address, store)
                .then(insert.then())
                .then(changes.announce(ChangeTopic.SIDES, address.teamId()))
                .then(load(address))
                .single();
    }

    private Mono<PoolSide> loadById(long id) {
        return select("s.id = :id", Map.of("id", id)).single();
    }

    private Flux<PoolSide> select(String condition, Map<String, ?> parameters) {
        return database.sql(SELECT + "WHERE " + condition)
                .bindValues(parameters)
                .map(SideTable::read)
                .all();
    }

    private Mono<PoolSide> load(Address address) {
        Map<String, Object> parameters = poolParameters(address);
        String isSide = " AND s.member_id IS NULL";
        if (address.member() != null) {
            isSide = " AND s.member_id = :member";
            parameters.put("member", address.member());
        }
        return select(isPool(address) + isSide + " AND s.adopted_from IS NULL", parameters)
                .singleOrEmpty();
    }

    private static String isPool(Address address) {
        return "p.team_id = :team AND p.label = :label AND p.member_id "
                + (address.pool().isShared() ? "IS NULL" : "= :owner");
    }

    private static Map<String, Object> poolParameters(Address address) {
        Map<String, Object> parameters = new HashMap<>();
        parameters.put("team", address.teamId());
        parameters.put("label", address.pool().label());
        if (address.pool().owner() != null) {
            parameters.put("owner", address.pool().owner());
        }
        return parameters;
    }

    /** Random, so that no tag or name can steer it, and two gateways on one key never meet. */
    private static String newNamespace(String teamName) {
        String team = teamName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "_");
        return PoolSide.OWN_PREFIX + InputText.cut(team, MAX_TEAM_NAME_IN_NAMESPACE) + ":"
                + UUID.randomUUID().toString().replace("-", "");
    }

    static PoolSide read(Readable row) {
        return new PoolSide(
                SqlColumns.number(row, "id"),
                SqlColumns.uuid(row, "team_id"),
                row.get("member_id", UUID.class),
                SqlColumns.text(row, "label"),
                SqlColumns.text(row, "store"),
                SqlColumns.text(row, "namespace"));
    }
}
