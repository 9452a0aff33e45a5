package dev.memgate.memory;

import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * Hints on how a store should process a write.
 *
 * @param context guidance for extraction, which the upstream may apply to the whole namespace
 * @param searchOnly index the text, but extract no memories
 * @param instant extract memories at once, which the upstream bills for
 */
public record IngestOptions(
        @With @Nullable String context,
        Metadata group,
        @Nullable String date,
        boolean searchOnly,
        boolean instant) {

    public static final IngestOptions NONE = new IngestOptions(null, Metadata.EMPTY, null, false, false);
}
