package dev.memgate.incident;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.memgate.access.Investigator;
import dev.memgate.audit.StatedReason;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import io.r2dbc.spi.Readable;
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
        return database.sql("SELECT * FROM sweep WHERE id = :id")
                .bind("id", id)
                .map(this::read)
                .one();
    }

    public Flux<Sweep> ofTeam(UUID teamId, PageRange range) {
        return database.sql("SELECT * FROM sweep WHERE team_id = :team ORDER BY created_at DESC, id" + range.sql())
                .bind("team", teamId)
                .map(this::read)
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
                .map(this::read)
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

    private Sweep read(Readable row) {
        State state = SqlColumns.choice(row, "state", State.class);
        boolean silent = SqlColumns.instant(row, "updated_at").plus(DEAD_AFTER).isBefore(clock.instant());
        return new Sweep(
                SqlColumns.uuid(row, "id"),
                SqlColumns.uuid(row, "team_id"),
                SqlColumns.flag(row, "include_private"),
                SqlColumns.text(row, "reason"),
                SqlColumns.text(row, "created_by"),
                SqlColumns.instant(row, "created_at"),
                state == State.RUNNING && silent ? State.INTERRUPTED : state,
                row.get("error", String.class),
                SqlColumns.number(row, "total"),
                SqlColumns.number(row, "checked"),
                List.of(requireNonNull(row.get("found", String[].class))),
                List.of(requireNonNull(row.get("unread", String[].class))));
    }
}
