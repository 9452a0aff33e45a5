package dev.memgate.ledger;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the ledger knows of a document, hidden or deleted as it may be.
 *
 * @param parts in order, the deleted ones too
 * @param removedAt when its store confirmed that the last of a deleted document was gone
 * @param quarantines those in force that cover it
 * @param discardedParts the ids of those that failed, and whose dead letters were discarded
 * @param held whether a legal hold covers it
 */
public record DocumentHistory(
        DocumentEntry document,
        List<PartEntry> parts,
        @Nullable Instant deletedAt,
        @Nullable Instant removedAt,
        List<UUID> quarantines,
        List<String> discardedParts,
        boolean held) {

    public String id() {
        return document.id();
    }

    /** In a deleted document, a part that its store says is gone counts too, since only a read-back confirms that. */
    public Stream<PartEntry> partsPerhapsHeld() {
        return parts.stream().filter(part -> part.state() != PartState.DELETED || deletedAt != null);
    }

    /** The parts that make up its text now. */
    public List<PartEntry> liveParts() {
        return parts.stream().filter(PartEntry::isLive).toList();
    }
}
