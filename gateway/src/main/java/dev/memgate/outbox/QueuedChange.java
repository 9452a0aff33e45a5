package dev.memgate.outbox;

import dev.memgate.database.SqlColumns;
import io.r2dbc.spi.Readable;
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

    /** By hand, since every capture comes this way and mapping by reflection is slow. */
    static QueuedChange read(Readable row) {
        return new QueuedChange(
                SqlColumns.number(row, "id"),
                SqlColumns.number(row, "side_id"),
                row.get("document_id", String.class),
                SqlColumns.choice(row, "operation", OutboxOperation.class),
                SqlColumns.text(row, "target"),
                row.get("batch", Integer.class),
                SqlColumns.integer(row, "bytes"),
                SqlColumns.integer(row, "attempts"),
                SqlColumns.instant(row, "created_at"),
                row.get("sent_at", Instant.class));
    }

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
