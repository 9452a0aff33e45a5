package dev.memgate.memory;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * Recalled text: a memory, or a chunk of a document.
 *
 * @param metadata that of the write it came from, which in a store includes the {@link ProvenanceStamp}s
 * @param position a chunk's place within its part, from 0
 * @param source the document it came from, where the store says
 */
@With
public record Passage(
        String id,
        Kind kind,
        String text,
        Metadata metadata,
        int position,
        Traits traits,
        Instant createdAt,
        Instant updatedAt,
        @Nullable Source source,
        List<Related> related) {

    public enum Kind {
        MEMORY,
        CHUNK
    }

    public record Traits(boolean isStatic, boolean isInference, boolean isLatest, boolean isForgotten, int version) {
        public static final Traits PLAIN = new Traits(false, false, true, false, 1);
    }

    public record Source(
            String id,
            @Nullable String title,
            String type,
            @Nullable String summary,
            Metadata metadata,
            Instant createdAt,
            Instant updatedAt) {}

    public enum Kinship {
        PARENT,
        CHILD,
        SIBLING
    }

    public record Related(Kinship kinship, String relation, Passage memory) {}

    /** With no more of its source than what says which write it came from. */
    public Passage withBareSource() {
        if (source == null) {
            return this;
        }
        String part = source.metadata().text(ProvenanceStamp.PART);
        Metadata stamp = part == null ? Metadata.EMPTY : new Metadata(Map.of(ProvenanceStamp.PART, part));
        var bare = new Source(source.id(), null, source.type(), null, stamp, createdAt, updatedAt);
        return withSource(bare);
    }

    /** The value of a {@link ProvenanceStamp}, or null for text that the store attributes to no write of the gateway's. */
    public @Nullable String stamp(String key) {
        String ofSource = source == null ? null : source.metadata().text(key);
        return ofSource != null ? ofSource : metadata.text(key);
    }
}
