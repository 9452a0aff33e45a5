package dev.memgate.outbox;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * An outbox row, without its payload.
 *
 * @param target a part's id, or a memory's for {@link OutboxOperation#FORGET}
 * @param batch rows of one operation can travel together when this is equal; null travels alone
 * @param sentAt when the part's text last may have left for the store
 */
record QueuedChange(
        long id,
        long sideId,
        @Nullable String documentId,
        OutboxOperation operation,
        String target,
        @Nullable Integer batch,
        int bytes,
        int attempts,
        @With Instant createdAt,
        @With @Nullable Instant sentAt) {

    static final String COLUMNS = "id, side_id, document_id, operation, target, batch, attempts, created_at, sent_at,"
            + " coalesce(octet_length(payload), 0) AS bytes";

    static List<String> targets(Collection<QueuedChange> changes) {
        return changes.stream().map(QueuedChange::target).toList();
    }

    /** The change with its times moved up to its part's delivery, so that time limits count only what the store has had. */
    QueuedChange countedFrom(Instant deliveredAt) {
        return deliveredAt.isAfter(createdAt) ? withCreatedAt(deliveredAt).withSentAt(deliveredAt) : this;
    }

    boolean travelsWith(QueuedChange other) {
        return batch != null && operation == other.operation && batch.equals(other.batch);
    }
}
