package dev.memgate.store.local;

import dev.memgate.pool.PoolSide;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Scores the chunks of one side against one query, from 0 to 1.
 *
 * <p>The scale is absolute, since plugins apply fixed thresholds and recall merges sides by score. BM25 would
 * not do: its scores grow with the pool and the query, and in a pool of two documents every term looks common.
 */
final class ChunkRanking {
    /** Each side is treated as if it also held this many unrelated chunks, so that a small one ranks like a large one. */
    private static final double IMAGINED_CHUNKS = 100;

    /** The pieces of an identifier, found apart, are worth this share of it. */
    private static final double PIECES_SHARE = 0.8;

    /** About one pair in this many, of a query's word and a chunk's, is equal by chance. */
    private static final double CHANCE = 1_000;

    private record Wanted(long term, double weight, List<Wanted> pieces) {
        double foundIn(Set<Long> terms) {
            if (terms.contains(term)) {
                return weight;
            }
            return pieces.isEmpty()
                    ? 0
                    : pieces.stream().mapToDouble(piece -> piece.foundIn(terms)).sum();
        }
    }

    private final long sideChunks;
    private final Map<Long, Long> chunksByTerm;
    private final List<Wanted> wanted;
    private final double queryWeight;

    /** The map says how many chunks hold each term, and lacks those that none holds. */
    ChunkRanking(PoolSide side, List<IndexedWord> query, long sideChunks, Map<Long, Long> chunksByTerm) {
        this.sideChunks = sideChunks;
        this.chunksByTerm = chunksByTerm;
        this.wanted = query.stream().map(word -> weigh(side, word)).toList();
        this.queryWeight = wanted.stream().mapToDouble(Wanted::weight).sum();
    }

    /** For a chunk of that many terms, these among them. */
    double score(Set<Long> terms, int size) {
        double evidence =
                wanted.stream().mapToDouble(word -> word.foundIn(terms)).sum();
        // A hit must cover much of a short question, but only a few telling words of a long prompt.
        double needed = queryWeight <= 1 ? queryWeight : 1 + Math.log(queryWeight);
        double byChance = queryWeight * size / CHANCE;
        double strength = 1 - Math.exp(-2.6 * evidence / (needed + byChance));
        double shareOfQuery = evidence / queryWeight;
        double shareOfChunk = Math.min(1, evidence / Math.max(1, size));
        return 0.8 * strength + 0.15 * shareOfQuery + 0.05 * shareOfChunk;
    }

    /** The query's terms that some chunk holds, with their weights, the weightiest first. */
    Map<Long, Double> terms() {
        var terms = new LinkedHashMap<Long, Double>();
        wanted.stream()
                .flatMap(word -> Stream.concat(Stream.of(word), word.pieces().stream()))
                .filter(word -> chunksByTerm.containsKey(word.term()))
                .sorted(Comparator.comparingDouble(Wanted::weight).reversed())
                .forEach(word -> terms.putIfAbsent(word.term(), word.weight()));
        return terms;
    }

    long chunksWith(long term) {
        return chunksByTerm.getOrDefault(term, 0L);
    }

    private Wanted weigh(PoolSide side, IndexedWord word) {
        long term = word.term(side);
        double weight = word.weight() * rarity(term);
        int count = word.pieces().size();
        List<Wanted> pieces = word.pieces().stream()
                .map(piece -> weigh(side, piece))
                .map(piece ->
                        new Wanted(piece.term(), Math.min(weight, piece.weight()) * PIECES_SHARE / count, List.of()))
                .toList();
        return new Wanted(term, weight, pieces);
    }

    /** 1 for a term in one chunk of a hundred, 0.7 for one in ten, 0.3 for one in two, and never above 1.2. */
    private double rarity(long term) {
        double holders = Math.max(1, Math.min(chunksWith(term), sideChunks));
        return 1.19 * (1 - Math.pow(holders / (sideChunks + IMAGINED_CHUNKS), 0.4));
    }
}
