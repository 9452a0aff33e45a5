package dev.memgate.incident;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.memgate.access.Investigator;
import dev.memgate.audit.StatedReason;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlParameters;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.annotation.EnumNaming;

/** The record of each sweep and its progress. */
@Component
@RequiredArgsConstructor
public class SweepRecords {

    /** A running sweep renews its row this often. */
    static final Duration PULSE = Duration.ofSeconds(10);

    private static final Duration DEAD_AFTER = PULSE.multipliedBy(6);

    private final DatabaseClient database;
    private final Clock clock;

    @EnumNaming(EnumNamingStrategies.SnakeCaseStrategy.class)
    public enum State {
        RUNNING,
        DONE,
        FAILED,
        /** Its process stopped, and the value went with it. */
        INTERRUPTED
    }

    /**
     * A sweep, counted in documents.
     *
     * @param found the ids of those that hold the value
     * @param unread the ids of those that may, since some of their text could not be had
     */
    public record Sweep(
            UUID id,
            @JsonIgnore UUID teamId,
            boolean includePrivate,
            String reason,
            String createdBy,
            Instant createdAt,
            State state,
            @Nullable String error,
            long total,
            long checked,
            @JsonIgnore List<String> found,
            @JsonIgnore List<String> unread) {}

    public Mono<Sweep> find(UUID id) {
        return select(" id = :id").bind("id", id).mapProperties(Sweep.class).one();
    }

    public Flux<Sweep> ofTeam(UUID teamId, PageRange range) {
        return select(" team_id = :team ORDER BY created_at DESC, id" + range.sql())
                .bind("team", teamId)
                .mapProperties(Sweep.class)
                .all();
    }

    Mono<Sweep> begin(Investigator by, boolean includePrivate, StatedReason reason, Instant now, long total) {
        return database.sql("""
                        INSERT INTO sweep (team_id, include_private, reason, created_by, created_at, updated_at, total)
                        VALUES (:team, :private, :reason, :by, :now, :now, :total) RETURNING *""")
                .bind("team", by.team().id())
                .bind("private", includePrivate)
                .bind("reason", reason.text())
                .bind("by", by.name())
                .bind("now", now)
                .bind("total", total)
                .mapProperties(Sweep.class)
                .one();
    }

    Mono<Void> advance(UUID id, int checked, Collection<String> found, Collection<String> unread) {
        return database.sql("""
                        UPDATE sweep SET checked = checked + :checked, found = found || CAST(:found AS text[]),
                            unread = unread || CAST(:unread AS text[]), updated_at = :now
                        WHERE id = :id""")
                .bind("id", id)
                .bind("checked", checked)
                .bind("found", SqlParameters.texts(found))
                .bind("unread", SqlParameters.texts(unread))
                .bind("now", clock.instant())
                .then();
    }

    Mono<Void> end(UUID id, State state, @Nullable String error) {
        return database.sql("UPDATE sweep SET state = :state, error = :error WHERE id = :id")
                .bind("id", id)
                .bind("state", state.name())
                .bind("error", SqlParameters.nullable(error, String.class))
                .then();
    }

    /** A sweep whose row has not been renewed for a while has lost its process. */
    private DatabaseClient.GenericExecuteSpec select(String rest) {
        return database.sql("""
                        SELECT id, team_id, include_private, reason, created_by, created_at, error, total, checked, found, unread,
                            CASE WHEN state = 'RUNNING' AND updated_at < :dead THEN 'INTERRUPTED' ELSE state END AS state
                        FROM sweep WHERE\s""" + rest).bind("dead", clock.instant().minus(DEAD_AFTER));
    }
}
