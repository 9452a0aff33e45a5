package dev.memgate.store.local;

import dev.memgate.pool.PoolSide;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import lombok.Getter;

/**
 * Weighs the words that the chunks of one side share with one query.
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

    /** The most that one word can weigh. */
    private static final double ONE_WORD = 1.2;

    /** Chance begins to tell in a side of about this many chunks, and has done all that it can in one of the next size. */
    private static final double SMALL_SIDE = 350;

    private static final double CROWDED_SIDE = 15_000;

    /**
     * What a chunk shares with the query. In the last two, 1 is about as much as a hit needs.
     *
     * @param share of the query's weight. A query of only everyday words cannot get near 1
     * @param pastOneWord the weight beyond what a single word can have, which is seldom chance
     * @param identifier the weight of the rarest identifier that it holds whole
     */
    record Overlap(double share, double pastOneWord, double identifier) {}

    private record Wanted(IndexedWord word, long term, double weight, boolean identifier, List<Wanted> pieces) {
        double foundIn(Set<Long> terms) {
            if (terms.contains(term)) {
                return weight;
            }
            return pieces.isEmpty()
                    ? 0
                    : pieces.stream().mapToDouble(piece -> piece.foundIn(terms)).sum();
        }
    }

    @Getter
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

    /** From 0 to 1 by words alone, for a chunk of that many terms, these among them. */
    double score(Set<Long> terms, int size) {
        double evidence = evidence(terms);
        double shareOfQuery = evidence / queryWeight;
        // In a crowded side some chunk holds any one ordinary word, so that counts only as far as it is the whole
        // query.
        double byChance = crowding() * weightiestOrdinaryWord(terms) * (1 - shareOfQuery);
        double strength = 1 - Math.exp(-2.6 * (evidence - byChance) / needed(queryWeight, size));
        double shareOfChunk = Math.min(1, evidence / Math.max(1, size));
        return 0.8 * strength + 0.15 * shareOfQuery + 0.05 * shareOfChunk;
    }

    /**
     * From 0 to 1, how well the side's best chunk matches by chance alone. The best of many unrelated chunks improves with
     * about the logarithm of their number.
     */
    double crowding() {
        return Math.min(1, Math.log1p(sideChunks / SMALL_SIDE) / Math.log1p(CROWDED_SIDE / SMALL_SIDE));
    }

    Overlap overlap(Set<Long> terms, int size) {
        double evidence = evidence(terms);
        double whole = Math.max(1, queryWeight);
        double identifier = wanted.stream()
                .filter(one -> one.identifier() && terms.contains(one.term()))
                .mapToDouble(Wanted::weight)
                .max()
                .orElse(0);
        double needed = needed(whole, size);
        return new Overlap(evidence / whole, Math.max(0, evidence - ONE_WORD) / needed, identifier / needed);
    }

    /** The query's words, as it had them, that lead to any of these terms. The most telling come first. */
    Stream<String> wordsAmong(Set<Long> terms) {
        return wanted.stream()
                .filter(one -> one.foundIn(terms) > 0)
                .sorted(Comparator.comparingDouble(one -> -one.foundIn(terms)))
                .map(one -> one.word().written());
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

    private double weightiestOrdinaryWord(Set<Long> terms) {
        return wanted.stream()
                .filter(one -> !one.identifier())
                .mapToDouble(one -> one.foundIn(terms))
                .max()
                .orElse(0);
    }

    private double evidence(Set<Long> terms) {
        return wanted.stream().mapToDouble(word -> word.foundIn(terms)).sum();
    }

    /** A hit must cover much of a short question, but only a few telling words of a long prompt. */
    private static double needed(double queryWeight, int size) {
        double byChance = queryWeight * size / CHANCE;
        return (queryWeight <= 1 ? queryWeight : 1 + Math.log(queryWeight)) + byChance;
    }

    private Wanted weigh(PoolSide side, IndexedWord word) {
        long term = word.term(side.id());
        double weight = word.weight() * rarity(term);
        int count = word.pieces().size();
        List<Wanted> pieces = word.pieces().stream()
                .map(piece -> weigh(side, piece))
                .map(piece -> new Wanted(
                        piece.word(),
                        piece.term(),
                        Math.min(weight, piece.weight()) * PIECES_SHARE / count,
                        false,
                        List.of()))
                .toList();
        return new Wanted(word, term, weight, word.isIdentifier(), pieces);
    }

    /** 1 for a term in one chunk of a hundred, 0.7 for one in ten, 0.3 for one in two, and never above 1.2. */
    private double rarity(long term) {
        double holders = Math.max(1, Math.min(chunksWith(term), sideChunks));
        return 1.19 * (1 - Math.pow(holders / (sideChunks + IMAGINED_CHUNKS), 0.4));
    }
}
