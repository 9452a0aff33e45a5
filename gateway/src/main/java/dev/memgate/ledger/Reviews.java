package dev.memgate.ledger;

import dev.memgate.database.SqlParameters;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What is known of the documents on review sides. One with no row here is a new note that no owner has been shown. */
@Component
@RequiredArgsConstructor
public class Reviews {
    /** Whether {@code document d}, with its {@code review r}, waits for a decision. */
    static final String OPEN = "r.rejected_version IS DISTINCT FROM d.last_part AND NOT " + Approvals.UNDER_WAY;

    /**
     * One document's review.
     *
     * @param targetId the shared note whose text it would replace, or which it would supersede
     * @param targetVersion that note's version when this was proposed
     * @param seenVersion its own version when an inbox last showed it
     */
    public record Review(
            @Nullable String targetId,
            @Nullable Integer targetVersion,
            boolean supersedes,
            @Nullable Integer seenVersion) {}

    private final DatabaseClient database;

    public Mono<Review> of(String documentId) {
        return database.sql("SELECT * FROM review WHERE document_id = :id")
                .bind("id", documentId)
                .mapProperties(Review.class)
                .one()
                .defaultIfEmpty(new Review(null, null, false, null));
    }

    public Mono<Void> aim(String documentId, String targetId, int targetVersion, boolean supersedes) {
        return database.sql("""
                        INSERT INTO review (document_id, target_id, target_version, supersedes) VALUES (:id, :target, :version, :supersedes)
                        ON CONFLICT (document_id) DO UPDATE SET target_id = :target, target_version = :version, supersedes = :supersedes, seen_version = NULL""")
                .bind("id", documentId)
                .bind("target", targetId)
                .bind("version", targetVersion)
                .bind("supersedes", supersedes)
                .then();
    }

    /** Notes the versions that an owner has been shown. */
    public Mono<Void> markSeen(List<DocumentEntry> shown) {
        return shown.isEmpty()
                ? Mono.empty()
                : database.sql("""
                        INSERT INTO review (document_id, seen_version) SELECT * FROM unnest(:ids, :versions) ORDER BY 1
                        ON CONFLICT (document_id) DO UPDATE SET seen_version = excluded.seen_version""")
                        .bind("ids", shown.stream().map(DocumentEntry::id).toArray(String[]::new))
                        .bind(
                                "versions",
                                shown.stream().map(DocumentEntry::lastPart).toArray(Integer[]::new))
                        .then();
    }

    /** Whether an owner can decide on this version: it is not rejected, and no approval of the document is under way. */
    public Mono<Boolean> isOpen(String documentId) {
        return database.sql("SELECT 1 FROM document d LEFT JOIN review r ON r.document_id = d.id WHERE d.id = :id AND "
                        + OPEN)
                .bind("id", documentId)
                .fetch()
                .first()
                .hasElement();
    }

    /** Notes why an approval came to nothing. The refused parts changed the target's version, and not its text. */
    public Mono<Void> refused(Approvals.Decided approval, String refusal) {
        return database.sql("""
                    INSERT INTO review (document_id, refusal) SELECT id, :refusal FROM document WHERE id = :id AND deleted_at IS NULL
                    ON CONFLICT (document_id) DO UPDATE SET refusal = :refusal, target_version =
                        CASE WHEN (review.target_id, review.target_version + 1) = (:shared, :first) THEN :last ELSE review.target_version END""")
                .bind("id", approval.reviewedId())
                .bind("refusal", refusal)
                .bind("shared", approval.documentId())
                .bind("first", approval.firstPart())
                .bind("last", approval.lastPart())
                .then();
    }

    public Mono<Void> reject(DocumentEntry document, @Nullable String reason) {
        return database.sql("""
                        INSERT INTO review (document_id, rejected_version, reason) VALUES (:id, :version, :reason)
                        ON CONFLICT (document_id) DO UPDATE SET rejected_version = :version, reason = :reason""")
                .bind("id", document.id())
                .bind("version", document.lastPart())
                .bind("reason", SqlParameters.nullable(reason, String.class))
                .then();
    }
}
