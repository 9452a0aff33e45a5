package dev.memgate.store.local;

import dev.memgate.database.SqlColumns;
import dev.memgate.memory.MatchGrounds;
import dev.memgate.memory.Passage;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ranked search. PostgreSQL draws up one shortlist by words and one by meaning, and {@link HitScores} scores both. */
@Component
final class LocalSearch {
    private static final int MAX_WORDS = 1_000;
    private static final int WORDS_IN_GROUNDS = 12;

    private static final String STATISTICS = """
            SELECT coalesce(t.term, 0) AS term, coalesce(t.chunks, 0) AS chunks, s.chunks AS side_chunks
            FROM local_side s LEFT JOIN local_term t ON t.side_id = :side AND t.term = ANY(:terms)
            WHERE s.side_id = :side AND s.chunks > 0""";

    private static final String CHOSEN =
            "SELECT %s FROM %s WHERE c.side_id = :side AND c.id = ANY(:ids) AND (:forgotten OR NOT c.forgotten)"
                    .formatted(ChunkRows.COLUMNS, ChunkRows.TABLES);

    /** Of equals, the newer. */
    private static final Comparator<HitScores.Scored> BEST_FIRST = Comparator.comparingDouble(HitScores.Scored::score)
            .thenComparingLong(hit -> hit.chunk().part())
            .reversed();

    private record Statistic(long term, long chunks, long sideChunks) {}

    private final DatabaseClient database;
    private final TextMeanings meanings;
    private final WordShortlist byWords;
    private final MeaningShortlist byMeaning;

    LocalSearch(DatabaseClient database, TextMeanings meanings) {
        this.database = database;
        this.meanings = meanings;
        this.byWords = new WordShortlist(database);
        this.byMeaning = new MeaningShortlist(database);
    }

    /** Empty when nothing is found. */
    Mono<List<SearchHit>> run(PoolSide side, List<IndexedWord> query, SearchRequest search) {
        // To the model, one error code looks much like another.
        Mono<MeaningVector> meaning = query.stream().allMatch(IndexedWord::isIdentifier)
                ? Mono.empty()
                : meanings.ofQuery(side, search.query()).cache();
        return ranking(side, bothEnds(query))
                .flatMap(ranking -> Flux.mergeSequential(
                                byWords.of(side, search, ranking),
                                meaning.flatMapMany(vector -> byMeaning.of(side, search, ranking, vector)))
                        .distinct(CandidateChunk::id)
                        .collectList()
                        .zipWhen(
                                found -> meaning.singleOptional(),
                                (found, vector) -> HitScores.of(found, ranking, vector.orElse(null)))
                        .map(hits -> hits.stream()
                                .filter(hit -> hit.score() >= search.threshold())
                                .sorted(BEST_FIRST)
                                .limit(search.limit())
                                .toList())
                        .filter(best -> !best.isEmpty())
                        .flatMap(best -> read(side, search, ranking, best)));
    }

    /** Only the best are read whole. One that has gone meanwhile is left out. */
    private Mono<List<SearchHit>> read(
            PoolSide side, SearchRequest search, ChunkRanking ranking, List<HitScores.Scored> best) {
        Passage.Kind kind = search.mode() == SearchRequest.Mode.CHUNKS ? Passage.Kind.CHUNK : Passage.Kind.MEMORY;
        return database.sql(CHOSEN)
                .bind("side", side.id())
                .bind("ids", best.stream().map(hit -> hit.chunk().id()).toArray(String[]::new))
                .bind("forgotten", search.includeForgotten())
                .map(row -> ChunkRows.read(row, kind))
                .all()
                .collectMap(Passage::id)
                .map(passages -> best.stream()
                        .flatMap(hit -> Stream.ofNullable(
                                        passages.get(hit.chunk().id()))
                                .map(passage -> new SearchHit(passage, hit.score(), grounds(ranking, hit))))
                        .toList());
    }

    private static MatchGrounds grounds(ChunkRanking ranking, HitScores.Scored hit) {
        return new MatchGrounds(
                ranking.wordsAmong(hit.chunk().matched())
                        .limit(WORDS_IN_GROUNDS)
                        .toList(),
                hit.closeness());
    }

    /** In a prompt with a long paste, the question comes before it or after it. */
    private static List<IndexedWord> bothEnds(List<IndexedWord> words) {
        if (words.size() <= MAX_WORDS) {
            return words;
        }
        var ends = new ArrayList<>(words);
        ends.subList(MAX_WORDS / 2, words.size() - MAX_WORDS / 2).clear();
        return ends;
    }

    /** Empty for a side without chunks. */
    private Mono<ChunkRanking> ranking(PoolSide side, List<IndexedWord> query) {
        Stream<Long> terms = query.stream().flatMap(IndexedWord::withPieces).map(word -> word.term(side.id()));
        return database.sql(STATISTICS)
                .bind("side", side.id())
                .bind("terms", terms.toArray(Long[]::new))
                .map(row -> new Statistic(
                        SqlColumns.number(row, "term"),
                        SqlColumns.number(row, "chunks"),
                        SqlColumns.number(row, "side_chunks")))
                .all()
                .collectList()
                .filter(found -> !found.isEmpty())
                .map(found -> new ChunkRanking(
                        side,
                        query,
                        found.get(0).sideChunks(),
                        found.stream().collect(Collectors.toMap(Statistic::term, Statistic::chunks))));
    }
}
