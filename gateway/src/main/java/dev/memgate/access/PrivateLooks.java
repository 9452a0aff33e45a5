package dev.memgate.access;

import dev.memgate.audit.AuditLog;
import dev.memgate.audit.StatedReason;
import dev.memgate.database.PageRange;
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
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.annotation.EnumNaming;

/** The record that a member is shown of who looked into their private pools, and why. */
@Component
@RequiredArgsConstructor
public class PrivateLooks {

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final AuditLog audit;
    private final Clock clock;

    @EnumNaming(EnumNamingStrategies.SnakeCaseStrategy.class)
    public enum Kind {
        DOCUMENT,
        SEARCH,
        SWEEP
    }

    public record Purpose(Kind kind, @Nullable String documentId, StatedReason reason) {}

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

    public Flux<Look> ofMember(UUID memberId, PageRange range) {
        return list("l.member_id", memberId, range);
    }

    public Flux<Look> ofTeam(UUID teamId, PageRange range) {
        return list("l.team_id", teamId, range);
    }

    /** Tells the owner of each private side among these. Nothing of them may be read before this has committed. */
    Mono<Void> tell(Investigator by, List<PoolSide> sides, Purpose purpose) {
        String documentId = purpose.documentId();
        List<UUID> owners = sides.stream()
                .flatMap(side -> Stream.ofNullable(side.memberId()))
                .distinct()
                .toList();
        if (owners.isEmpty()) {
            return Mono.empty();
        }
        var details = new HashMap<>(Map.of(
                "kind",
                purpose.kind().name().toLowerCase(Locale.ROOT),
                "reason",
                purpose.reason().text()));
        if (documentId != null) {
            details.put("documentId", documentId);
        }
        return database.sql("""
                        INSERT INTO private_look (team_id, member_id, kind, document_id, reason, created_by, created_at)
                        SELECT :team, owner, :kind, :document, :reason, :by, :now FROM unnest(:owners) owner""")
                .bind("team", by.team().id())
                .bind("owners", owners.toArray(UUID[]::new))
                .bind("kind", purpose.kind().name())
                .bind("document", SqlParameters.nullable(documentId, String.class))
                .bind("reason", purpose.reason().text())
                .bind("by", by.name())
                .bind("now", clock.instant())
                .then()
                .then(audit.recordInTransaction(by.did(
                        "private.look", owners.stream().map(UUID::toString).toList(), details)))
                .as(transactions::transactional);
    }

    private Flux<Look> list(String column, UUID id, PageRange range) {
        return database.sql("""
                        SELECT l.*, t.name AS team, m.name AS member
                        FROM private_look l JOIN team t ON t.id = l.team_id JOIN member m ON m.id = l.member_id
                        WHERE %s = :id ORDER BY l.created_at DESC, l.id""".formatted(column) + range.sql())
                .bind("id", id)
                .mapProperties(Look.class)
                .all();
    }
}
