package dev.memgate.memory;

import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * A search result, scored from 0 to 1.
 *
 * @param grounds null where the store gives only a score
 */
@With
public record SearchHit(
        Passage passage, double score, @Nullable MatchGrounds grounds) {
    /** The score that plugins ask of a hit before they put it into a prompt. */
    public static final double WORTH_SHOWING = 0.55;

    public SearchHit(Passage passage, double score) {
        this(passage, score, null);
    }

    /** With no more of its source than what says which write it came from. */
    public SearchHit withBareSource() {
        return withPassage(passage.withBareSource());
    }
}
