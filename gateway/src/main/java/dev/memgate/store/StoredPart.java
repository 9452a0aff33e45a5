package dev.memgate.store;

import org.jspecify.annotations.Nullable;

/** A part as its store reports it. The content is there only when it was asked for. */
public record StoredPart(
        String id,
        Progress progress,
        @Nullable String title,
        String type,
        @Nullable String summary,
        @Nullable String content,
        int memoryCount) {

    public StoredPart withText(
            @Nullable String otherTitle, @Nullable String otherSummary, @Nullable String otherContent) {
        return new StoredPart(id, progress, otherTitle, type, otherSummary, otherContent, memoryCount);
    }

    public enum Progress {
        /** Still in the outbox. No store reports this. */
        QUEUED,
        /** Not searchable yet. */
        PROCESSING,
        /** Searchable, while memories are still being extracted. */
        INDEXED,
        DONE,
        FAILED
    }
}
