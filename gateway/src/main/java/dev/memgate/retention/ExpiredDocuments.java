package dev.memgate.retention;

import dev.memgate.memory.WriteKind;
import dev.memgate.pool.Policy;
import dev.memgate.team.Team;
import java.time.Clock;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the documents that are older than a policy allows. A standing note never is. */
@Component
@RequiredArgsConstructor
public class ExpiredDocuments {
    private static final String TOO_OLD = """
        FROM document d WHERE team_id = :team AND kind = :kind AND deleted_at IS NULL AND created_at < :before AND updated_at < :before
            AND NOT EXISTS (SELECT FROM current_version WHERE document_id = d.id AND standing AND successor_id IS NULL)
        """;
    private static final String HELD = "EXISTS (SELECT FROM held_document WHERE id = d.id)";

    /** How many documents are past their time. Those under a legal hold count too, and go once it is lifted. */
    public record Counts(long transcripts, long notes) {}

    private final DatabaseClient database;
    private final Clock clock;

    public Mono<Counts> count(UUID teamId, Policy policy) {
        return count(teamId, policy, WriteKind.TRANSCRIPT)
                .zipWhen(transcripts -> count(teamId, policy, WriteKind.NOTE), Counts::new);
    }

    Flux<Team> teamsWithRetention() {
        return database.sql("""
                SELECT t.id, t.name FROM team t JOIN team_policy p ON p.team_id = t.id
                WHERE p.policy -> 'retention' IS NOT NULL AND NOT EXISTS (SELECT FROM legal_hold WHERE team_id = t.id)""").mapProperties(Team.class).all();
    }

    /** Locks the oldest that no hold covers and nobody is writing to. */
    Flux<String> lock(UUID teamId, Policy policy, WriteKind kind, int limit) {
        return query(
                        "SELECT id " + TOO_OLD + "AND NOT " + HELD + " ORDER BY created_at LIMIT " + limit
                                + " FOR NO KEY UPDATE SKIP LOCKED",
                        teamId,
                        policy,
                        kind)
                .flatMapMany(query -> query.mapValue(String.class).all());
    }

    private Mono<Long> count(UUID teamId, Policy policy, WriteKind kind) {
        return query("SELECT count(*) " + TOO_OLD, teamId, policy, kind)
                .flatMap(query -> query.mapValue(Long.class).one())
                .defaultIfEmpty(0L);
    }

    /** Empty if the policy keeps that kind for ever. */
    private Mono<DatabaseClient.GenericExecuteSpec> query(String sql, UUID teamId, Policy policy, WriteKind kind) {
        return Mono.justOrEmpty(policy.keeping().timeFor(kind))
                .map(time -> database.sql(sql)
                        .bindValues(Map.of(
                                "team",
                                teamId,
                                "kind",
                                kind.name(),
                                "before",
                                clock.instant().minus(time))));
    }
}
