package dev.memgate.memory;

import java.util.Map;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * A write as a client asked for it.
 *
 * @param content empty for an upload, and where nothing of the text may be stored
 * @param cumulative whether the client sends the whole text so far each time, rather than what is new
 * @param removals how often text was taken out of it, by reason
 */
public record WriteDraft(
        String tag,
        @Nullable String customId,
        String content,
        @With Metadata metadata,
        @With IngestOptions options,
        @Nullable UploadedFile upload,
        WriteKind kind,
        boolean cumulative,
        Map<String, Integer> removals) {

    public static WriteDraft text(
            String tag, @Nullable String customId, String content, Metadata metadata, IngestOptions options) {
        return new WriteDraft(tag, customId, content, metadata, options, null, WriteKind.of(metadata), false, Map.of());
    }

    public static WriteDraft file(
            String tag, @Nullable String customId, UploadedFile upload, Metadata metadata, IngestOptions options) {
        return new WriteDraft(tag, customId, "", metadata, options, upload, WriteKind.of(metadata), false, Map.of());
    }

    public static WriteDraft conversation(String tag, String id, String content, Metadata metadata) {
        return new WriteDraft(
                tag, id, content, metadata, IngestOptions.NONE, null, WriteKind.TRANSCRIPT, true, Map.of());
    }

    /** A whole document from elsewhere. Sent again under its id, it adds only what has been appended since. */
    public static WriteDraft copy(
            String tag, String id, String content, Metadata metadata, WriteKind kind, @Nullable String date) {
        var options = new IngestOptions(null, Metadata.EMPTY, date, false, false);
        return new WriteDraft(tag, id, content, metadata, options, null, kind, true, Map.of());
    }

    /** The length of its metadata and group, which a batch can name once and have stored with every item. */
    public long labelLength() {
        return metadata.length() + options.group().length();
    }

    /** Only the names by which later writes to the same document are known. */
    public WriteDraft withNothingKept(String reason) {
        return new WriteDraft(
                tag, customId, "", Metadata.EMPTY, IngestOptions.NONE, null, kind, cumulative, Map.of(reason, 1));
    }
}
