package dev.memgate.ledger;

import dev.memgate.database.SqlParameters;
import dev.memgate.pool.PoolName;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Remembers what each member has written under a custom id, which is how text that was private stays so. */
@Component
@RequiredArgsConstructor
public class CustomIdHistory {

    public record Use(String customId, String tag) {}

    private final DatabaseClient database;

    /** Those of the member's documents under these ids that have been deleted, or that somebody else has written in. */
    public Flux<Use> deletedOrEdited(UUID memberId, Collection<String> customIds) {
        return database.sql("""
                        SELECT wanted AS custom_id, d.tag FROM unnest(:ids) wanted, LATERAL (
                            SELECT tag FROM document WHERE member_id = :member AND custom_id = wanted AND deleted_at IS NULL
                                AND EXISTS (SELECT FROM part WHERE document_id = document.id AND member_id <> :member)
                            UNION ALL
                            SELECT tag FROM document
                            WHERE member_id = :member AND former_id_hash = sha256(convert_to(wanted, 'UTF8')) OFFSET 0) d""")
                .bind("member", memberId)
                .bind("ids", SqlParameters.texts(customIds))
                .mapProperties(Use.class)
                .all();
    }

    /** In any team, whether they are live, in quarantine or deleted. What was sent for review counts as shared. */
    public Mono<List<EarlierDocument>> under(UUID memberId, Collection<String> customIds) {
        if (customIds.isEmpty()) {
            return Mono.just(List.of());
        }
        return database.sql("""
                        SELECT DISTINCT wanted AS custom_id, d.side_id, d.tag, d.kind, d.deleted_at IS NOT NULL AS deleted,
                            (SELECT s.member_id IS NULL OR starts_with(l.label, :review) FROM side s JOIN pool l ON l.id = s.pool_id
                                WHERE s.id = d.side_id) AS shared
                        FROM unnest(:ids) wanted, LATERAL (
                            SELECT * FROM document WHERE member_id = :member AND custom_id = wanted AND deleted_at IS NULL
                            UNION ALL
                            SELECT * FROM document
                            WHERE member_id = :member AND former_id_hash = sha256(convert_to(wanted, 'UTF8')) OFFSET 0) d""")
                .bind("review", PoolName.REVIEW)
                .bind("member", memberId)
                .bind("ids", SqlParameters.texts(customIds))
                .mapProperties(EarlierDocument.class)
                .all()
                .collectList();
    }
}
