package dev.memgate.retention;

import dev.memgate.audit.StatedReason;
import dev.memgate.database.PageRange;
import dev.memgate.team.ErasurePart;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Places, lifts and lists legal holds. The view {@code held_document} says what they cover. */
@Component
@RequiredArgsConstructor
public class LegalHolds implements ErasurePart {
    /** A hold on the team with that name, or else on the person. */
    public record Hold(
            @Nullable String team,
            @Nullable UUID personId,
            @Nullable String person,
            String reason,
            Instant createdAt) {}

    /** A document of which a hold keeps text that is hidden from everybody else. If it is not deleted, that text is its earlier text. */
    public record Preserved(
            String id,
            String team,
            UUID memberId,
            String member,
            boolean shared,
            @Nullable Instant deletedAt) {}

    private final DatabaseClient database;
    private final Clock clock;

    /** The id is a team's or a person's. Placing a hold again changes only its reason. */
    public Mono<Hold> place(UUID id, StatedReason reason) {
        return database.sql("""
                INSERT INTO legal_hold VALUES ((SELECT id FROM team WHERE id = :id), (SELECT id FROM member WHERE id = :id), :reason, :now)
                ON CONFLICT DO NOTHING""")
                .bindValues(Map.of("id", id, "reason", reason.text(), "now", clock.instant()))
                .then()
                .then(database.sql("UPDATE legal_hold SET reason = :reason WHERE :id IN (team_id, member_id)")
                        .bind("id", id)
                        .bind("reason", reason.text())
                        .then())
                .then(select("WHERE :id IN (h.team_id, h.member_id)")
                        .bind("id", id)
                        .mapProperties(Hold.class)
                        .one());
    }

    public Mono<Void> lift(UUID id) {
        return database.sql("DELETE FROM legal_hold WHERE :id IN (team_id, member_id)")
                .bind("id", id)
                .then();
    }

    public Flux<Hold> all(PageRange range) {
        return select("ORDER BY h.created_at DESC, t.name, m.id" + range.sql())
                .mapProperties(Hold.class)
                .all();
    }

    /** The newest document first. */
    public Flux<Preserved> preserved(PageRange range) {
        return database.sql("""
                SELECT d.id, t.name AS team, d.member_id, m.name AS member, s.member_id IS NULL AS shared, d.deleted_at
                FROM document d JOIN team t ON t.id = d.team_id JOIN member m ON m.id = d.member_id JOIN side s ON s.id = d.side_id
                WHERE d.id IN (SELECT document_id FROM held_removal UNION SELECT document_id FROM held_version)
                    AND EXISTS (SELECT FROM held_document WHERE id = d.id)
                ORDER BY d.sequence DESC""" + range.sql()).mapProperties(Preserved.class).all();
    }

    /** No held person can be erased, but the reason for another hold can name them. */
    @Override
    public List<String> erasingName() {
        return List.of("UPDATE legal_hold " + IN_REASON);
    }

    private DatabaseClient.GenericExecuteSpec select(String rest) {
        return database.sql("""
            SELECT t.name AS team, m.id AS person_id, m.name AS person, h.reason, h.created_at
            FROM legal_hold h LEFT JOIN team t ON t.id = h.team_id LEFT JOIN member m ON m.id = h.member_id
            """ + rest);
    }
}
