package dev.memgate.ledger;

import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The approvals that are under way. Like a {@link Replacement}, one takes nothing away until the store has the new
 * text. Every change here belongs in a transaction that has locked both documents.
 */
@Component
@RequiredArgsConstructor
public class Approvals {
    /** Whether {@code document d} has been approved, and the store has yet to answer. */
    static final String UNDER_WAY = "EXISTS (SELECT FROM approval WHERE reviewed_id = d.id AND NOT ended)";

    /**
     * One whose outcome is known.
     *
     * @param reviewedLast the version that was approved
     * @param refusal null unless the store refused the shared parts
     */
    public record Decided(
            long id,
            String reviewedId,
            int reviewedLast,
            long reviewSideId,
            String documentId,
            int firstPart,
            int lastPart,
            long sideId,
            @Nullable String refusal) {
        public Replacement sharedParts() {
            return new Replacement(documentId, firstPart, lastPart, sideId, null);
        }
    }

    private final DatabaseClient database;

    /** The reviewed parts have become those of the shared note from this one on. */
    public Mono<Void> begin(List<PartEntry> reviewed, DocumentEntry shared, int firstPart) {
        return database.sql("""
                        INSERT INTO approval (reviewed_id, reviewed_first, reviewed_last, document_id, first_part, last_part)
                        VALUES (:reviewed, :reviewedFirst, :reviewedLast, :shared, :first, :last)""")
                .bind("reviewed", reviewed.get(0).documentId())
                .bind("reviewedFirst", reviewed.get(0).number())
                .bind("reviewedLast", reviewed.get(reviewed.size() - 1).number())
                .bind("shared", shared.id())
                .bind("first", firstPart)
                .bind("last", shared.lastPart())
                .then();
    }

    public Flux<Decided> decided(int limit) {
        return database.sql("""
                        SELECT a.*, reviewed.side_id AS review_side_id, shared.side_id, outcome.refusal
                        FROM approval a JOIN document reviewed ON reviewed.id = a.reviewed_id JOIN document shared ON shared.id = a.document_id, LATERAL (
                            SELECT min(reason) AS refusal, bool_or(state = 'ACCEPTED' OR (state = 'DELIVERED' AND searchable IS NOT TRUE)) AS waiting
                            FROM part WHERE document_id = a.document_id AND number BETWEEN a.first_part AND a.last_part) outcome
                        WHERE NOT a.ended AND (outcome.refusal IS NOT NULL OR outcome.waiting IS NOT TRUE) LIMIT\s""" + limit).mapProperties(Decided.class).all();
    }

    /** False if another replica has ended it first. */
    public Mono<Boolean> end(Decided approval) {
        return database.sql("UPDATE approval SET ended = true WHERE id = :id AND NOT ended")
                .bind("id", approval.id())
                .fetch()
                .rowsUpdated()
                .map(rows -> rows > 0);
    }
}
