package dev.memgate.incident;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.memgate.access.AccessRules;
import dev.memgate.access.Investigator;
import dev.memgate.audit.StatedReason;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.team.Team;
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

    /** One document; or all in which a token wrote, from and until the times given. */
    public record Subject(
            @Nullable String documentId,
            @Nullable UUID tokenId,
            @Nullable Instant since,
            @Nullable Instant until) {}

    /** With {@code byAdmin}, an admin imposed it, or asked for it too once it was in force. */
    public record Quarantine(
            UUID id,
            @JsonIgnore UUID teamId,
            @Nullable String documentId,
            @Nullable UUID tokenId,
            @Nullable Instant since,
            @Nullable Instant until,
            String reason,
            String createdBy,
            Instant createdAt,
            boolean byAdmin,
            @Nullable String liftedBy,
            @Nullable Instant liftedAt,
            boolean documentDeleted) {}

    private static final String COLUMNS =
            "*, EXISTS (SELECT FROM document d WHERE d.id = document_id AND d.deleted_at IS NOT NULL) AS document_deleted";

    private final DatabaseClient database;
    private final ChangeFeed feed;
    private final Clock clock;

    /** Gives the one that is in force already if there is one, so that a repeated request still takes one lift to undo. */
    public Mono<Quarantine> impose(Investigator by, Subject subject, StatedReason reason) {
        return database.sql("""
                        INSERT INTO quarantine (team_id, document_id, token_id, since, until, reason, created_by, created_at, by_admin)
                        VALUES (:team, :document, :token, :since, :until, :reason, :by, :now, :admin)
                        ON CONFLICT (coalesce(document_id, token_id::text), coalesce(since, '-infinity'), coalesce(until, 'infinity'), team_id)
                            WHERE lifted_at IS NULL DO UPDATE SET by_admin = quarantine.by_admin OR :admin
                        RETURNING\s""" + COLUMNS)
                .bind("team", by.team().id())
                .bind("document", SqlParameters.nullable(subject.documentId(), String.class))
                .bind("token", SqlParameters.nullable(subject.tokenId(), UUID.class))
                .bind("since", SqlParameters.nullable(subject.since(), Instant.class))
                .bind("until", SqlParameters.nullable(subject.until(), Instant.class))
                .bind("reason", reason.text())
                .bind("by", by.name())
                .bind("now", clock.instant())
                .bind("admin", by.admin())
                .mapProperties(Quarantine.class)
                .one()
                .delayUntil(imposed ->
                        feed.announce(ChangeTopic.QUARANTINES, by.team().id()));
    }

    /** Needs a transaction, which a refusal rolls back. So an admin who joins the quarantine meanwhile is not missed. */
    public Mono<Void> lift(Investigator by, UUID id) {
        return database.sql(
                        "UPDATE quarantine SET lifted_by = :by, lifted_at = :now WHERE id = :id AND lifted_at IS NULL RETURNING by_admin")
                .bind("by", by.name())
                .bind("now", clock.instant())
                .bind("id", id)
                .map(row -> SqlColumns.flag(row, "by_admin"))
                .one()
                .doOnNext(byAdmin -> AccessRules.liftQuarantine(by, byAdmin).require())
                .then(feed.announce(ChangeTopic.QUARANTINES, by.team().id()));
    }

    public Mono<Quarantine> find(UUID id) {
        return database.sql("SELECT " + COLUMNS + " FROM quarantine WHERE id = :id")
                .bind("id", id)
                .mapProperties(Quarantine.class)
                .one();
    }

    /** Those in force first, then the newest. */
    public Flux<Quarantine> ofTeam(UUID teamId, PageRange range) {
        return database.sql("SELECT " + COLUMNS
                        + " FROM quarantine WHERE team_id = :team ORDER BY lifted_at IS NOT NULL, created_at DESC, id"
                        + range.sql())
                .bind("team", teamId)
                .mapProperties(Quarantine.class)
                .all();
    }

    /** The ids of the documents that it hides now: in all teams, or only in its own. */
    public Mono<List<String>> documents(UUID id, boolean inAllTeams) {
        return database.sql("""
                        SELECT DISTINCT document_id FROM quarantined_document JOIN side ON side.id = side_id
                        WHERE quarantine_id = :id AND (:all OR team_id = (SELECT team_id FROM quarantine WHERE id = :id)) ORDER BY 1""")
                .bind("id", id)
                .bind("all", inAllTeams)
                .mapValue(String.class)
                .all()
                .collectList();
    }

    /** The token's home team, and then the others in which it has written. */
    public Flux<Team> teamsOf(UUID tokenId) {
        return database.sql("""
                        SELECT t.id, t.name FROM team t, token k
                        WHERE k.id = :token AND (t.id = k.team_id
                            OR t.id IN (SELECT s.team_id FROM part p JOIN side s ON s.id = p.side_id WHERE k.follows AND p.token_id = k.id))
                        ORDER BY t.id <> k.team_id, t.name""")
                .bind("token", tokenId)
                .mapProperties(Team.class)
                .all()
                .collectList()
                .flatMapIterable(teams -> teams);
    }
}
