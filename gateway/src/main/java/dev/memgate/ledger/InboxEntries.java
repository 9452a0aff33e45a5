package dev.memgate.ledger;

import dev.memgate.database.PageRange;
import dev.memgate.pool.PoolName;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Lists what waits for a team's owners: documents in review, and flags on live notes. */
@Component
@RequiredArgsConstructor
public class InboxEntries {

    private static final String WAITING = """
            FROM (
                SELECT d.id AS document_id, d.member_id, d.created_at, r.target_id, r.target_version, coalesce(r.supersedes, false) AS supersedes,
                    CAST(NULL AS uuid) AS flag_id, NULL AS flag_kind, NULL AS reason, r.refusal
                FROM pool l JOIN side s ON s.pool_id = l.id JOIN document d ON d.side_id = s.id LEFT JOIN review r ON r.document_id = d.id
                WHERE l.team_id = :team AND l.member_id IS NOT NULL AND starts_with(l.label, '%s')
                    AND d.deleted_at IS NULL AND d.last_part > 0 AND %s
                UNION ALL
                SELECT document_id, member_id, created_at, NULL, NULL, false, id, kind, reason, NULL FROM flag f WHERE team_id = :team
                    AND NOT EXISTS (SELECT FROM current_version WHERE document_id = f.document_id AND successor_id IS NOT NULL)) w
            JOIN member m ON m.id = w.member_id
            WHERE NOT EXISTS (SELECT FROM quarantined_document WHERE document_id = w.document_id)""".formatted(PoolName.REVIEW, Reviews.OPEN);

    /** With a flag's id it is a flag, and the member is who raised it. Otherwise it is a review, and the member is its author. */
    public record Entry(
            String documentId,
            UUID memberId,
            String member,
            Instant createdAt,
            @Nullable String targetId,
            @Nullable Integer targetVersion,
            boolean supersedes,
            @Nullable UUID flagId,
            NoteFlags.@Nullable Kind flagKind,
            @Nullable String reason,
            @Nullable String refusal) {}

    public record Counts(long reviews, long flags) {}

    private final DatabaseClient database;

    /** Oldest first. */
    public Flux<Entry> of(UUID teamId, PageRange range) {
        return database.sql("SELECT w.*, m.name AS member " + WAITING + " ORDER BY w.created_at, document_id, flag_id"
                        + range.sql())
                .bind("team", teamId)
                .mapProperties(Entry.class)
                .all();
    }

    public Mono<Counts> count(UUID teamId) {
        return database.sql("SELECT count(*) - count(flag_id) AS reviews, count(flag_id) AS flags " + WAITING)
                .bind("team", teamId)
                .mapProperties(Counts.class)
                .one();
    }
}
