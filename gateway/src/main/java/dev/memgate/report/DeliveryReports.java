package dev.memgate.report;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.ledger.PartState;
import dev.memgate.team.Team;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DataClassRowMapper;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How far writes have come on their way to a store. */
@Component
@RequiredArgsConstructor
public class DeliveryReports {

    public record Backlog(long queued, @Nullable Instant oldestQueuedAt, long deadLetters) {

        public static final Backlog EMPTY = new Backlog(0, null, 0);

        Backlog plus(Backlog other) {
            boolean older = oldestQueuedAt == null
                    || (other.oldestQueuedAt != null && other.oldestQueuedAt.isBefore(oldestQueuedAt));
            return new Backlog(
                    queued + other.queued,
                    older ? other.oldestQueuedAt : oldestQueuedAt,
                    deadLetters + other.deadLetters);
        }
    }

    /** Of one part. The memories are those that the store drew from it, once it has said. */
    public record Receipt(
            String id,
            String documentId,
            String pool,
            boolean shared,
            UUID memberId,
            String member,
            String cli,
            String machine,
            int bytes,
            String state,
            @Nullable String reason,
            @Nullable Integer memories,
            Instant acceptedAt,
            @Nullable Instant deliveredAt) {}

    public record Delivery(
            String documentId,
            String state,
            @Nullable String reason,
            @Nullable Integer memories) {}

    private static final DataClassRowMapper<Backlog> BACKLOG = new DataClassRowMapper<>(Backlog.class);
    private static final DataClassRowMapper<Delivery> DELIVERY = new DataClassRowMapper<>(Delivery.class);

    private final DatabaseClient database;

    /** By team id. A team with nothing in the outbox is left out. */
    public Mono<Map<UUID, Backlog>> backlogs(List<Team> teams) {
        return database.sql("""
                        SELECT team_id, count(*) - count(dead_reason) AS queued, count(dead_reason) AS dead_letters,
                               min(created_at) FILTER (WHERE dead_reason IS NULL) AS oldest_queued_at
                        FROM outbox WHERE team_id = ANY(:teams) GROUP BY team_id""")
                .bind("teams", teams.stream().map(Team::id).toArray(UUID[]::new))
                .map(row -> Map.entry(SqlColumns.uuid(row, "team_id"), BACKLOG.apply(row)))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** Newest first, going on after a part if one is named. */
    public Flux<Receipt> receipts(
            Team team, @Nullable PartState state, Instant since, @Nullable String afterId, int limit) {
        var query = database.sql("""
                        SELECT t.id, t.document_id, p.label AS pool, s.member_id IS NULL AS shared, t.member_id, m.name AS member,
                               t.cli, t.machine, t.bytes, lower(t.state) AS state, t.reason, t.memory_count AS memories,
                               t.created_at AS accepted_at, t.delivered_at
                        FROM part t JOIN side s ON s.id = t.side_id JOIN pool p ON p.id = s.pool_id JOIN member m ON m.id = t.member_id
                        WHERE s.team_id = :team AND t.created_at >= :since"""
                        + (state == null ? "" : " AND t.state = '" + state.name() + "'")
                        + (afterId == null
                                ? ""
                                : " AND (t.created_at, t.id) < ((SELECT created_at FROM part WHERE id = :after), :after)")
                        + " ORDER BY t.created_at DESC, t.id DESC LIMIT :limit")
                .bind("team", team.id())
                .bind("since", since)
                .bind("limit", limit);
        return (afterId == null ? query : query.bind("after", afterId))
                .mapProperties(Receipt.class)
                .all();
    }

    /** The parts that a member wrote to these documents, by the id of the request that wrote them. */
    public Mono<Map<String, Collection<Delivery>>> byRequest(UUID memberId, Collection<String> documentIds) {
        return database.sql("""
                        SELECT request_id, document_id, lower(state) AS state, reason, memory_count AS memories FROM part
                        WHERE document_id = ANY(:documents) AND member_id = :member ORDER BY document_id, number""")
                .bind("documents", SqlParameters.texts(documentIds))
                .bind("member", memberId)
                .map(row -> Map.entry(SqlColumns.text(row, "request_id"), DELIVERY.apply(row)))
                .all()
                .collectMultimap(Map.Entry::getKey, Map.Entry::getValue);
    }
}
