package dev.memgate.memory;

/** A search result, scored from 0 to 1. */
public record SearchHit(Passage passage, double score) {

    /** With no more of its source than what says which write it came from. */
    public SearchHit withBareSource() {
        return new SearchHit(passage.withBareSource(), score);
    }
}
