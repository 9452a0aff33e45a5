package dev.memgate.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.database.SqlColumns;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Passage;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.WriteKind;
import io.r2dbc.spi.Readable;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import lombok.With;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DataClassRowMapper;

/**
 * The ledger's row for a part, which is also its receipt.
 *
 * @param continues whether its text carries on from the part before, with no break between them
 * @param overtook whether a client's retry stored it, and the first attempt has not been seen
 */
public record PartEntry(
        String documentId,
        int number,
        long sideId,
        boolean continues,
        @JsonUnwrapped PartAuthor author,
        String fingerprint,
        String retryKey,
        boolean overtook,
        int bytes,
        boolean isFile,
        boolean searchOnly,
        Instant createdAt,
        @With PartState state,
        @Nullable String reason,
        @Nullable Instant deliveredAt) {

    /** Begins a retry key that was made from a key of the client's. An index depends on it. */
    public static final String CLIENT_KEY = "key:";

    private static final int DOCUMENT_ID_LENGTH = 22;
    private static final int MAX_DIGITS = 9;
    private static final DataClassRowMapper<PartAuthor> AUTHOR = new DataClassRowMapper<>(PartAuthor.class);

    @JsonProperty
    public String id() {
        return documentId + "-" + number;
    }

    /** False once it has been deleted or replaced, though its store may still hold it. */
    public boolean isLive() {
        return state != PartState.DELETING && state != PartState.DELETED;
    }

    /** Whether the outbox may hold its text. */
    public boolean mayBeQueued() {
        // A legal hold leaves the queued text of a deleted part where it is.
        return state == PartState.ACCEPTED || state == PartState.FAILED || state == PartState.DELETING;
    }

    /** The id of the part that a passage came from. Null where its store does not say. */
    public static @Nullable String idOf(Passage passage) {
        String stamped = passage.stamp(ProvenanceStamp.PART);
        Passage.Source source = passage.source();
        return stamped == null && source != null && isId(source.id()) ? source.id() : stamped;
    }

    /** Null when the id is not one of a part. */
    public static @Nullable String documentOf(String partId) {
        return isId(partId) ? partId.substring(0, DOCUMENT_ID_LENGTH) : null;
    }

    /** 0 when the id is not one of a part. */
    public static int numberOf(String partId) {
        return isId(partId) ? Integer.parseInt(partId.substring(DOCUMENT_ID_LENGTH + 1)) : 0;
    }

    /** A document's id of letters and digits, a hyphen, and a number. */
    private static boolean isId(String text) {
        int digits = text.length() - DOCUMENT_ID_LENGTH - 1;
        boolean fits = digits >= 1 && digits <= MAX_DIGITS;
        for (int i = 0; fits && i < text.length(); i++) {
            char c = text.charAt(i);
            boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
            fits = i == DOCUMENT_ID_LENGTH ? c == '-' : (c >= '0' && c <= '9') || (letter && i < DOCUMENT_ID_LENGTH);
        }
        return fits;
    }

    /** The metadata that a store gets: the client's, and the provenance that the client cannot set. */
    public Metadata stamp(Metadata metadata, WriteKind kind) {
        Map<String, Object> stamps = new LinkedHashMap<>();
        stamps.put(ProvenanceStamp.DOCUMENT, documentId);
        stamps.put(ProvenanceStamp.PART, id());
        stamps.put(ProvenanceStamp.KIND, kind.name());
        stamps.put(ProvenanceStamp.MEMBER, author.memberId().toString());
        stamps.put(ProvenanceStamp.CLI, author.cli());
        stamps.put(ProvenanceStamp.MACHINE, author.machine());
        if (author.source() != null) {
            stamps.put(ProvenanceStamp.SOURCE, author.source());
        }
        return metadata.without(ProvenanceStamp::isReserved).with(new Metadata(stamps));
    }

    static PartEntry read(Readable row) {
        return new PartEntry(
                SqlColumns.text(row, "document_id"),
                SqlColumns.integer(row, "number"),
                SqlColumns.number(row, "side_id"),
                SqlColumns.flag(row, "continues"),
                AUTHOR.apply(row),
                SqlColumns.text(row, "fingerprint"),
                SqlColumns.text(row, "retry_key"),
                Boolean.TRUE.equals(row.get("overtook", Boolean.class)),
                SqlColumns.integer(row, "bytes"),
                SqlColumns.flag(row, "is_file"),
                SqlColumns.flag(row, "search_only"),
                SqlColumns.instant(row, "created_at"),
                SqlColumns.choice(row, "state", PartState.class),
                row.get("reason", String.class),
                row.get("delivered_at", Instant.class));
    }
}
