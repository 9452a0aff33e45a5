package dev.memgate.ledger;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.memgate.database.SqlColumns;
import dev.memgate.input.Json;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.PoolSide;
import io.r2dbc.spi.Readable;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's row for a document.
 *
 * @param lastPart the number of its newest part; numbers are never used twice
 * @param lastLength the length of its latest write, whose fingerprint follows
 */
public record DocumentEntry(
        String id,
        UUID teamId,
        long sideId,
        UUID memberId,
        @Nullable String customId,
        String tag,
        WriteKind kind,
        @JsonIgnore @With Metadata metadata,
        Map<String, Integer> removals,
        int lastPart,
        int lastLength,
        String lastFingerprint,
        Instant createdAt,
        Instant updatedAt) {

    private static final String ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    /** The legacy API's clients expect no more. */
    private static final int ID_LENGTH = 22;

    /** Past this the newest write's metadata stands alone, so that appending cannot grow a row without end. */
    private static final int MAX_MERGED_KEYS = 200;

    private static final int MAX_MERGED_LENGTH = 128 * 1024;

    /** A document with no parts yet. */
    public static DocumentEntry begin(UUID author, PoolSide side, WriteDraft draft, Instant now) {
        return new DocumentEntry(
                newId(),
                side.teamId(),
                side.id(),
                author,
                draft.customId(),
                draft.tag(),
                draft.kind(),
                Metadata.EMPTY,
                Map.of(),
                0,
                0,
                "",
                now,
                now);
    }

    /** After a write that was stored as so many new parts. */
    public DocumentEntry after(WriteDraft draft, String fingerprint, int newParts, Instant now) {
        Metadata merged = metadata.with(draft.metadata());
        Map<String, Integer> allRemovals = new TreeMap<>(removals);
        draft.removals().forEach((reason, count) -> allRemovals.merge(reason, count, Integer::sum));
        return new DocumentEntry(
                id,
                teamId,
                sideId,
                memberId,
                customId,
                tag,
                draft.kind() == WriteKind.TRANSCRIPT ? WriteKind.TRANSCRIPT : kind,
                merged.values().size() <= MAX_MERGED_KEYS && merged.length() <= MAX_MERGED_LENGTH
                        ? merged
                        : draft.metadata(),
                allRemovals,
                lastPart + newParts,
                newParts == 0 ? lastLength : draft.content().length(),
                newParts == 0 ? lastFingerprint : fingerprint,
                createdAt,
                now);
    }

    @JsonProperty("metadata")
    Map<String, Object> metadataColumn() {
        return metadata.values();
    }

    /** An id grants nothing, so it has to be unique but need not be secret. */
    static String newId() {
        var id = new StringBuilder(ID_LENGTH);
        ThreadLocalRandom.current().ints(ID_LENGTH, 0, ALPHABET.length()).forEach(i -> id.append(ALPHABET.charAt(i)));
        return id.toString();
    }

    static DocumentEntry read(Readable row) {
        Map<String, Integer> removals = new TreeMap<>();
        SqlColumns.json(row, "removals").forEachEntry((reason, count) -> removals.put(reason, count.asInt()));
        return new DocumentEntry(
                SqlColumns.text(row, "id"),
                SqlColumns.uuid(row, "team_id"),
                SqlColumns.number(row, "side_id"),
                SqlColumns.uuid(row, "member_id"),
                row.get("custom_id", String.class),
                SqlColumns.text(row, "tag"),
                SqlColumns.choice(row, "kind", WriteKind.class),
                Json.storedMetadata(SqlColumns.json(row, "metadata")),
                removals,
                SqlColumns.integer(row, "last_part"),
                SqlColumns.integer(row, "last_length"),
                SqlColumns.text(row, "last_fingerprint"),
                SqlColumns.instant(row, "created_at"),
                SqlColumns.instant(row, "updated_at"));
    }
}
