package dev.memgate.incident;

import dev.memgate.audit.AuditLog;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.pool.PoolSide;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The record that a member is shown of who looked into their private pools, and why. */
@Component
@RequiredArgsConstructor
public class PrivateLooks {

    private static final int MAX_LISTED = 1000;

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final AuditLog audit;
    private final Clock clock;

    public enum Kind {
        DOCUMENT,
        SEARCH,
        SWEEP
    }

    /** The member is the one whose pools were looked into. */
    public record Look(
            UUID id,
            String team,
            UUID memberId,
            String member,
            Kind kind,
            @Nullable String documentId,
            String reason,
            String createdBy,
            Instant createdAt) {}

    public Flux<Look> ofMember(UUID memberId) {
        return list("l.member_id", memberId);
    }

    public Flux<Look> ofTeam(UUID teamId) {
        return list("l.team_id", teamId);
    }

    /** Tells the owner of each private side among these. Nothing of them may be read before this has committed. */
    Mono<Void> disclose(
            Investigator by, List<PoolSide> sides, Kind kind, @Nullable String documentId, StatedReason reason) {
        List<UUID> owners = sides.stream()
                .flatMap(side -> Stream.ofNullable(side.memberId()))
                .distinct()
                .toList();
        if (owners.isEmpty()) {
            return Mono.empty();
        }
        var details = new HashMap<>(Map.of("kind", kind.name().toLowerCase(Locale.ROOT), "reason", reason.text()));
        if (documentId != null) {
            details.put("documentId", documentId);
        }
        return database.sql("""
                        INSERT INTO private_look (team_id, member_id, kind, document_id, reason, created_by, created_at)
                        SELECT :team, owner, :kind, :document, :reason, :by, :now FROM unnest(:owners) owner""")
                .bind("team", by.team().id())
                .bind("owners", owners.toArray(UUID[]::new))
                .bind("kind", kind.name())
                .bind("document", SqlParameters.nullable(documentId, String.class))
                .bind("reason", reason.text())
                .bind("by", by.name())
                .bind("now", clock.instant())
                .then()
                .then(audit.recordInTransaction(by.did(
                        "private.look", owners.stream().map(UUID::toString).toList(), details)))
                .as(transactions::transactional);
    }

    private Flux<Look> list(String column, UUID id) {
        return database.sql("""
                        SELECT l.*, t.name AS team, m.name AS member
                        FROM private_look l JOIN team t ON t.id = l.team_id JOIN member m ON m.id = l.member_id
                        WHERE %s = :id ORDER BY l.created_at DESC LIMIT %d""".formatted(column, MAX_LISTED))
                .bind("id", id)
                .map(row -> new Look(
                        SqlColumns.uuid(row, "id"),
                        SqlColumns.text(row, "team"),
                        SqlColumns.uuid(row, "member_id"),
                        SqlColumns.text(row, "member"),
                        SqlColumns.choice(row, "kind", Kind.class),
                        row.get("document_id", String.class),
                        SqlColumns.text(row, "reason"),
                        SqlColumns.text(row, "created_by"),
                        SqlColumns.instant(row, "created_at")))
                .all();
    }
}
