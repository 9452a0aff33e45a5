package dev.memgate.store;

import dev.memgate.input.InputText;
import lombok.With;
import org.jspecify.annotations.Nullable;

/** A part as its store reports it. The content is there only when it was asked for. */
@With
public record StoredPart(
        String id,
        Progress progress,
        @Nullable String title,
        String type,
        @Nullable String summary,
        @Nullable String content,
        int memoryCount) {

    private static final int SUMMARY_LENGTH = 200;

    public static StoredPart queued(OutgoingPart part) {
        return new StoredPart(part.id(), Progress.QUEUED, null, "text", null, part.content(), -1);
    }

    /** Some plugins list nothing but summaries, so a part that has none yet lends its first words. */
    public StoredPart summarised(boolean keepContent) {
        String opening = summary != null || content == null ? summary : InputText.cut(content, SUMMARY_LENGTH);
        return withSummary(opening).withContent(keepContent ? content : null);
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
