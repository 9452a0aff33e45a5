package dev.memgate.pool;

import dev.memgate.database.PageRange;
import dev.memgate.database.SqlColumns;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Every policy that a team has had, and who set it. */
@Component
@RequiredArgsConstructor
public class PolicyHistory {

    /** An item of a reply. The policy is written as one is today, with the defaults of keys that it did not have. */
    public record Version(long version, String changedBy, Instant changedAt, JsonNode policy) {}

    private final DatabaseClient database;
    private final Clock clock;

    /** Call it in the transaction that stores a policy. A version that is already here keeps its author. */
    public Mono<Void> keepCurrent(UUID teamId, String changedBy) {
        return database.sql("""
                        INSERT INTO policy_version SELECT team_id, version, policy, :by, :now FROM team_policy WHERE team_id = :team
                        ON CONFLICT DO NOTHING""")
                .bind("team", teamId)
                .bind("by", changedBy)
                .bind("now", clock.instant())
                .then();
    }

    /** Newest first. */
    public Flux<Version> of(UUID teamId, PageRange range) {
        return database.sql("""
                        SELECT policy::text, version, changed_by, changed_at FROM policy_version
                        WHERE team_id = :team ORDER BY version DESC""" + range.sql())
                .bind("team", teamId)
                .map(row -> new Version(
                        SqlColumns.number(row, "version"),
                        SqlColumns.text(row, "changed_by"),
                        SqlColumns.instant(row, "changed_at"),
                        PolicyFormat.write(PolicyFormat.readStored(SqlColumns.json(row, "policy")))))
                .all();
    }
}
