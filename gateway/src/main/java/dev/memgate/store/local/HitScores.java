package dev.memgate.store.local;

import dev.memgate.memory.SearchHit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Scores a search's candidates by meaning and words together, from 0 to 1.
 *
 * <p>Whether a side has anything to say is judged mostly by meaning, since an unrelated prompt nearly always shares one
 * word with some chunk. Once it has, every shared word helps to order the hits. The weights were fitted on the tuning
 * half of the relevance benchmark: run that after any change.
 */
final class HitScores {
    /** A chunk that shares no word, and is further away than this, is no hit at any threshold. */
    private static final double LEAST_CLOSENESS = 0.2;

    /** The relevance that is worth showing in a small side. */
    private static final double BAR = 0.33;

    /** What a crowded side adds to that, since the nearest of many chunks comes close by chance. */
    private static final double BAR_RISE = 0.17;

    /** How far past the bar the best chunk must be for the side to count fully as having an answer. */
    private static final double SURE_MARGIN = 0.05;

    /** Closeness flatters very short texts, such as "Thanks!", so a chunk gains for each term up to this many. */
    private static final double FULL_SIZE = 20;

    record Scored(
            CandidateChunk chunk, double score, @Nullable Double closeness) {}

    /** @param sameness how much more than the others it resembles the candidates as a whole, which says nothing about the query */
    private record Compared(CandidateChunk chunk, double closeness, double sameness, ChunkRanking.Overlap words) {
        double relevance() {
            double mostOfTheQuery = Math.max(0, words.share() - 0.6);
            return closeness + 0.25 * words.pastOneWord() + 0.4 * words.identifier() + mostOfTheQuery;
        }

        double merit() {
            return Math.max(
                    0, 0.03 + 0.4 * words.share() + 0.15 * Math.min(1, chunk.size() / FULL_SIZE) - 0.35 * sameness);
        }
    }

    private HitScores() {}

    /** Where the query or a chunk has no vector, the chunk is scored by its words alone. */
    static List<Scored> of(List<CandidateChunk> candidates, ChunkRanking ranking, @Nullable MeaningVector query) {
        var scored = new ArrayList<Scored>();
        var compared = new ArrayList<Compared>();
        List<MeaningVector> vectors = candidates.stream()
                .map(CandidateChunk::vector)
                .filter(Objects::nonNull)
                .toList();
        MeaningVector centre = MeaningVector.centreOf(vectors);
        double usualSameness =
                vectors.stream().mapToDouble(centre::closeness).average().orElse(0);
        for (CandidateChunk chunk : candidates) {
            MeaningVector vector = chunk.vector();
            if (query == null || vector == null) {
                scored.add(new Scored(chunk, ranking.score(chunk.matched(), chunk.size()), null));
            } else {
                compared.add(new Compared(
                        chunk,
                        Math.max(0, query.closeness(vector)),
                        centre.closeness(vector) - usualSameness,
                        ranking.overlap(chunk.matched(), chunk.size())));
            }
        }
        double bar = BAR + BAR_RISE * ranking.crowding();
        double best = compared.stream().mapToDouble(Compared::relevance).max().orElse(0);
        double sureness = Math.max(0, Math.min(1, (best - bar) / SURE_MARGIN));
        // Beside a strong answer, a faint likeness is only noise.
        double least = Math.min(bar, Math.max(LEAST_CLOSENESS, best / 3));
        for (Compared one : compared) {
            if (one.closeness() >= least || !one.chunk().matched().isEmpty()) {
                scored.add(
                        new Scored(one.chunk(), scale(one.relevance() + sureness * one.merit(), bar), one.closeness()));
            }
        }
        return scored;
    }

    /** Puts the bar at the plugins' threshold, and nears 1 without reaching it. */
    private static double scale(double relevance, double bar) {
        double past = relevance - bar;
        return past < 0
                ? SearchHit.WORTH_SHOWING * relevance / bar
                : SearchHit.WORTH_SHOWING + (1 - SearchHit.WORTH_SHOWING) * past / (past + 0.5);
    }
}
