package dev.memgate.transfer;

import dev.memgate.ledger.ImportedDocuments.EarlierText;
import dev.memgate.ledger.ImportedOrigin;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.memory.WriteDraft;
import java.util.List;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * One document of a file that is imported.
 *
 * @param number its line, counted from 1
 * @param successor the id in the file of the note that superseded it
 * @param forgotten whether its text holds a memory that was forgotten
 * @param history its earlier texts, newest first
 */
public record ImportLine(
        int number,
        @With WriteDraft draft,
        boolean wasPrivate,
        ImportedOrigin origin,
        boolean standing,
        @Nullable String successor,
        boolean forgotten,
        List<EarlierText> history,
        List<NoteFlags.Flag> flags) {

    /** Why a line was not stored, or was stored without one of its states. */
    public record Remark(int line, String message) {}

    /** Whether it is to be kept, and not recalled. */
    boolean isDormant() {
        return forgotten || successor != null;
    }

    /** Whether it is live, and stands or is flagged. */
    boolean hasMarks() {
        return !isDormant() && (standing || !flags.isEmpty());
    }
}
