package dev.memgate.ledger;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What must not come out of one side, although its store or a cache may still hold it.
 *
 * @param documents those in quarantine, and those purged but not yet seen to be gone
 * @param unattributed whether to withhold text that names no part, since it may stem from a hidden one
 * @param growing whether a new write may belong among the documents
 * @param lastRemoval anything fetched before this may hold what has since been removed, and is not to be used
 */
public record WithheldText(
        Set<String> documents,
        Set<String> parts,
        Set<String> memories,
        boolean unattributed,
        boolean growing,
        Instant lastRemoval) {

    static final WithheldText NOTHING = new WithheldText(Set.of(), Set.of(), Set.of(), false, false, Instant.MIN);

    public boolean hides(String memoryId, @Nullable String partId) {
        if (memories.contains(memoryId)) {
            return true;
        }
        if (partId == null) {
            return unattributed;
        }
        return parts.contains(partId)
                || (!documents.isEmpty() && documents.contains(requireNonNullElse(PartEntry.documentOf(partId), "")));
    }
}
