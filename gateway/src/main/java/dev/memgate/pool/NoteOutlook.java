package dev.memgate.pool;

import dev.memgate.memory.Visibility;
import org.jspecify.annotations.Nullable;

/** Where a note under a tag would go, who could read it, and why it would stay private if its team is in doubt. */
public record NoteOutlook(
        TagResolution resolution,
        Visibility visibility,
        @Nullable String whyPrivate) {}
