package dev.memgate.incident;

import dev.memgate.database.AfterTransaction;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.ledger.WithheldTexts;
import io.r2dbc.spi.Readable;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Hides documents from agents without changing them. The ledger enforces it, through the views over this table. */
@Component
@RequiredArgsConstructor
public class Quarantines {

    private static final int MAX_LISTED = 500;

    private final DatabaseClient database;
    private final WithheldTexts withheld;
    private final Clock clock;

    /** One document; or all in which a token wrote, from and until the times given. */
    public record Subject(
            @Nullable String documentId,
            @Nullable UUID tokenId,
            @Nullable Instant since,
            @Nullable Instant until) {}

    public record Quarantine(
            UUID id,
            UUID teamId,
            Subject subject,
            String reason,
            String createdBy,
            Instant createdAt,
            @Nullable String liftedBy,
            @Nullable Instant liftedAt) {}

    /** Gives the one that is in force already if there is one, so that a repeated request still takes one lift to undo. */
    public Mono<Quarantine> impose(Investigator by, Subject subject, StatedReason reason) {
        return database.sql("""
                        INSERT INTO quarantine (team_id, document_id, token_id, since, until, reason, created_by, created_at)
                        VALUES (:team, :document, :token, :since, :until, :reason, :by, :now)
                        ON CONFLICT (coalesce(document_id, token_id::text), coalesce(since, '-infinity'), coalesce(until, 'infinity'))
                            WHERE lifted_at IS NULL
                        DO UPDATE SET reason = quarantine.reason RETURNING *""")
                .bind("team", by.team().id())
                .bind("document", SqlParameters.nullable(subject.documentId(), String.class))
                .bind("token", SqlParameters.nullable(subject.tokenId(), UUID.class))
                .bind("since", SqlParameters.nullable(subject.since(), Instant.class))
                .bind("until", SqlParameters.nullable(subject.until(), Instant.class))
                .bind("reason", reason.text())
                .bind("by", by.name())
                .bind("now", clock.instant())
                .map(Quarantines::read)
                .one()
                .delayUntil(imposed -> AfterTransaction.run(withheld::changedAnywhere));
    }

    public Mono<Void> lift(Investigator by, UUID id) {
        return database.sql(
                        "UPDATE quarantine SET lifted_by = :by, lifted_at = :now WHERE id = :id AND lifted_at IS NULL")
                .bind("by", by.name())
                .bind("now", clock.instant())
                .bind("id", id)
                .then()
                .then(AfterTransaction.run(withheld::changedAnywhere));
    }

    public Mono<Quarantine> find(UUID id) {
        return database.sql("SELECT * FROM quarantine WHERE id = :id")
                .bind("id", id)
                .map(Quarantines::read)
                .one();
    }

    /** Those in force first, then the newest. */
    public Flux<Quarantine> ofTeam(UUID teamId) {
        return database.sql("SELECT * FROM quarantine WHERE team_id = :team"
                        + " ORDER BY lifted_at IS NOT NULL, created_at DESC LIMIT " + MAX_LISTED)
                .bind("team", teamId)
                .map(Quarantines::read)
                .all();
    }

    /** The ids of the documents that it hides now. */
    public Mono<List<String>> documents(UUID id) {
        return database.sql(
                        "SELECT DISTINCT document_id FROM quarantined_document WHERE quarantine_id = :id ORDER BY 1")
                .bind("id", id)
                .map(row -> SqlColumns.text(row, "document_id"))
                .all()
                .collectList();
    }

    private static Quarantine read(Readable row) {
        return new Quarantine(
                SqlColumns.uuid(row, "id"),
                SqlColumns.uuid(row, "team_id"),
                new Subject(
                        row.get("document_id", String.class),
                        row.get("token_id", UUID.class),
                        row.get("since", Instant.class),
                        row.get("until", Instant.class)),
                SqlColumns.text(row, "reason"),
                SqlColumns.text(row, "created_by"),
                SqlColumns.instant(row, "created_at"),
                row.get("lifted_by", String.class),
                row.get("lifted_at", Instant.class));
    }
}
