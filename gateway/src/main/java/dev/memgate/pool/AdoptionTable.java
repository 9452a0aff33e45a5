package dev.memgate.pool;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.KnownAnswers;
import dev.memgate.database.SqlColumns;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Team;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The record of adoptions. It hands out sides with no caller, so only {@link Pools} and adoption itself may use it. */
@Component
@RequiredArgsConstructor
public class AdoptionTable {

    private static final String SELECT = """
            SELECT a.id AS adoption_id, a.documents, a.checked_to, a.created_by, a.created_at, t.name AS team,
                   CASE WHEN a.undone_at IS NOT NULL THEN 'UNDONE'
                        WHEN a.suspended_at IS NOT NULL THEN 'SUSPENDED' ELSE 'ACTIVE' END AS state,
                   s.id, s.team_id, s.member_id, s.namespace, s.adopted_from AS store,
                   p.label, p.member_id AS owner_id, m.name AS member_name
            FROM adoption a JOIN side s ON s.id = a.side_id JOIN pool p ON p.id = s.pool_id
                 JOIN team t ON t.id = a.team_id LEFT JOIN member m ON m.id = s.member_id
            """;

    /** Where a namespace is to go. The member is null for the pool's shared side. */
    public record Destination(
            Team team,
            Policy policy,
            PoolName pool,
            @Nullable UUID member) {}

    private final DatabaseClient database;
    private final SideTable sides;
    private final StoreNames stores;
    private final Clock clock;
    private final ChangeFeed changes;
    private final FeedCache<UUID, Map<SideTable.Address, List<Adoption>>> activeByTeam =
            new FeedCache<>(this::version, this::loadActive, 100_000, Duration.ofMinutes(30));

    /** Belongs in a transaction. */
    public Mono<Adoption> add(
            Destination to, String upstream, String namespace, int documents, Instant checkedTo, String by) {
        UUID id = UUID.randomUUID();
        UUID teamId = to.team().id();
        var address = new SideTable.Address(teamId, to.pool(), to.member());
        var insert = database.sql("""
                INSERT INTO adoption (id, team_id, side_id, namespace, documents, checked_to, created_by, created_at)
                VALUES (:id, :team, :side, :namespace, :documents, :checked, :by, :now)""")
                .bind("id", id)
                .bind("team", teamId)
                .bind("namespace", namespace)
                .bind("documents", documents)
                .bind("checked", checkedTo)
                .bind("by", by)
                .bind("now", clock.instant());
        return sides.makeAdopted(address, stores.forNewPool(to.policy().store()), upstream, namespace)
                .flatMap(side -> insert.bind("side", side).then())
                .onErrorMap(DuplicateKeyException.class, twice -> alreadyAdopted())
                .then(changes.announce(ChangeTopic.SIDES, teamId))
                .then(find(id));
    }

    public static Problem alreadyAdopted() {
        return Problem.inField(CallError.CONFLICT, "namespace", "is already adopted; undo that first");
    }

    /** Empty unless the team has this adoption and it had not been undone. */
    public Mono<Adoption> undo(UUID teamId, UUID id) {
        return end("undone_at", teamId, id);
    }

    /** Empty unless this call is the one that suspended it. */
    public Mono<Adoption> suspend(Adoption adoption) {
        return end("suspended_at", adoption.side().teamId(), adoption.id());
    }

    /** Those of these namespaces that have not been undone, in any team. */
    public Flux<Adoption> of(Collection<String> namespaces) {
        return select(
                "a.undone_at IS NULL AND lower(a.namespace) = ANY(:key)",
                namespaces.stream().map(name -> name.toLowerCase(Locale.ROOT)).toArray(String[]::new));
    }

    /** A member's private ones that have not been undone, in any team. */
    public Flux<Adoption> ofMember(UUID memberId) {
        return select("a.undone_at IS NULL AND s.member_id = :key", memberId);
    }

    /** Empty once the side's adoption is suspended or undone. */
    public Mono<Adoption> active(PoolSide side) {
        return activeByTeam
                .get(side.teamId())
                .flatMap(all -> Mono.justOrEmpty(all.values().stream()
                        .flatMap(List::stream)
                        .filter(adoption -> adoption.side().equals(side))
                        .findAny()));
    }

    List<Adoption> activeAt(SideTable.Address address, KnownAnswers known) {
        return known.get(activeByTeam, address.teamId()).getOrDefault(address, List.of());
    }

    private long version(UUID teamId) {
        return sides.version(teamId);
    }

    private Mono<Map<SideTable.Address, List<Adoption>>> loadActive(UUID teamId) {
        return select("a.team_id = :key AND a.undone_at IS NULL AND a.suspended_at IS NULL ORDER BY s.id", teamId)
                .collect(Collectors.groupingBy(each ->
                        new SideTable.Address(teamId, each.pool(), each.side().memberId())));
    }

    private Mono<Adoption> end(String column, UUID teamId, UUID id) {
        return database.sql("UPDATE adoption SET %1$s = :now WHERE id = :id AND team_id = :team AND %1$s IS NULL"
                        .formatted(column))
                .bind("now", clock.instant())
                .bind("id", id)
                .bind("team", teamId)
                .fetch()
                .rowsUpdated()
                .delayUntil(rows -> changes.announce(ChangeTopic.SIDES, teamId))
                .filter(rows -> rows > 0)
                .flatMap(rows -> find(id));
    }

    private Mono<Adoption> find(UUID id) {
        return select("a.id = :key", id).single();
    }

    private Flux<Adoption> select(String condition, Object key) {
        return database.sql(SELECT + "WHERE " + condition)
                .bind("key", key)
                .map(row -> new Adoption(
                        SqlColumns.uuid(row, "adoption_id"),
                        SqlColumns.text(row, "team"),
                        new PoolName(row.get("owner_id", UUID.class), SqlColumns.text(row, "label")),
                        SideTable.read(row),
                        row.get("member_name", String.class),
                        SqlColumns.integer(row, "documents"),
                        SqlColumns.instant(row, "checked_to"),
                        SqlColumns.choice(row, "state", Adoption.State.class),
                        SqlColumns.text(row, "created_by"),
                        SqlColumns.instant(row, "created_at")))
                .all();
    }
}
