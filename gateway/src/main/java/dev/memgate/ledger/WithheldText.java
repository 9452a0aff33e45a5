package dev.memgate.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.memory.Passage;
import dev.memgate.memory.SearchRequest;
import java.time.Instant;
import java.util.Set;

/**
 * What must not come out of one side, although its store or a cache may still hold it.
 *
 * @param documents those in quarantine, those deleted under a legal hold, and those purged but not yet seen to be gone
 * @param parts those that were deleted, replaced or superseded
 * @param partlyForgotten parts of which a memory was forgotten, and whose chunks would bring it back
 * @param unattributed whether to withhold text that names no part, since it may stem from a withheld one
 * @param lastRemoval anything fetched before this may hold what has since been removed, and is not to be used
 */
public record WithheldText(
        Set<String> documents,
        Set<String> parts,
        Set<String> memories,
        Set<String> partlyForgotten,
        boolean unattributed,
        Instant lastRemoval) {

    private static final int MOST_HITS = 100;
    private static final int SPARE_HITS = 10;

    public static final WithheldText NOTHING =
            new WithheldText(Set.of(), Set.of(), Set.of(), Set.of(), false, Instant.MIN);

    /** More than were asked for, if withheld ones may be among the best. Poison is written to rank first. */
    public int hitsToAskFor(SearchRequest search) {
        boolean forgottenChunks = !partlyForgotten.isEmpty() && search.mode() != SearchRequest.Mode.MEMORIES;
        int spare = !documents.isEmpty() ? MOST_HITS : forgottenChunks ? SPARE_HITS : 0;
        return Math.max(search.limit(), Math.min(MOST_HITS, search.limit() + spare));
    }

    public boolean hides(Passage passage) {
        String partId = PartEntry.idOf(passage);
        boolean chunk = passage.kind() == Passage.Kind.CHUNK;
        if (memories.contains(passage.id())) {
            return true;
        }
        return partId == null
                ? unattributed || (chunk && !partlyForgotten.isEmpty())
                : hidesPart(partId) || (chunk && partlyForgotten.contains(partId));
    }

    public boolean hidesPart(String partId) {
        return parts.contains(partId)
                || (!documents.isEmpty() && documents.contains(requireNonNullElse(PartEntry.documentOf(partId), "")));
    }
}
