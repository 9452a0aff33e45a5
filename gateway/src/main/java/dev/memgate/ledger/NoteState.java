package dev.memgate.ledger;

import com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;

/**
 * Where a document stands in the life of a shared note.
 *
 * @param version rises with each change of its text
 * @param flags how many people's flags on it are open
 * @param rejected whether an owner has turned down this version, on a review side
 * @param rejection the reason that they gave
 * @param importedFrom who first wrote it, as the file that it was imported from says
 */
public record NoteState(
        @JsonIgnore String id,
        int version,
        boolean standing,
        @Nullable String supersededBy,
        long flags,
        boolean rejected,
        @Nullable String rejection,
        @Nullable String importedFrom) {}
