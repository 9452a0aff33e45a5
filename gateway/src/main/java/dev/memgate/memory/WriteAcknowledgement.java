package dev.memgate.memory;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a write, given once it is on disk.
 *
 * @param removals how often text was taken out of it, by reason
 * @param whyPrivate a sentence for the author, where the write is private only because its team is in doubt
 */
public record WriteAcknowledgement(
        String documentId,
        Document.Status status,
        Map<String, Integer> removals,
        Visibility visibility,
        @Nullable String whyPrivate) {}
