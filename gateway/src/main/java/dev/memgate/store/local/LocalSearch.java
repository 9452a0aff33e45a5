package dev.memgate.store.local;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.FilterSql;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ranked search. PostgreSQL draws up a shortlist through the most telling terms, and {@link ChunkRanking} scores it. */
@RequiredArgsConstructor
final class LocalSearch {
    private static final int MAX_WORDS = 1_000;
    private static final int MAX_SHORTLIST_TERMS = 24;
    private static final int CANDIDATES = 2_000;
    private static final int SHORTLIST = 50;
    private static final int MAX_ROUNDS = 4;

    private static final String STATISTICS = """
            SELECT t.term, t.chunks, s.chunks AS side_chunks
            FROM local_term t JOIN local_side s USING (side_id)
            WHERE t.side_id = :side AND t.term = ANY(:terms)""";

    /** The newest chunks that hold some terms and pass the filter. Each "+ 0" keeps the planner on the term index. */
    private static final String HOLDING = """
            (SELECT c.part_seq, c.position, %s FROM local_chunk c
             WHERE %s AND c.side_id + 0 = :side AND (:forgotten OR NOT c.forgotten) AND %s
             ORDER BY c.part_seq + 0 DESC LIMIT :candidates) c""";

    /**
     * Going through a chunk's terms costs several times more than fetching it. So the index says which leads a chunk
     * holds, and only a chunk that also holds one of the other weighed terms is gone through.
     */
    private static final String SHORTLISTED = """
            WITH evidence AS (
                SELECT part_seq, position, size, weight FROM unnest(:leads, :leadWeights) AS lead (term, weight), LATERAL %s
                UNION ALL
                SELECT part_seq, position, cardinality(terms),
                    (SELECT sum(weight) FROM unnest(:others, :otherWeights) AS other (term, weight) WHERE term = ANY(terms))
                FROM %s
                UNION ALL
                SELECT part_seq, position, size, 0 FROM %s
            ), best AS (
                SELECT part_seq, position FROM evidence GROUP BY part_seq, position
                ORDER BY sum(weight) / (1 + max(size) / float8 '1000') DESC, part_seq DESC, position LIMIT :shortlist
            )
            SELECT ARRAY(SELECT term FROM unnest(c.terms) term WHERE term IN (SELECT unnest(:every))) AS matched,
                cardinality(c.terms) AS size, c.id
            FROM local_chunk c JOIN best USING (part_seq, position) ORDER BY c.part_seq DESC, c.position""";

    private static final String CHOSEN =
            "SELECT %s FROM %s WHERE c.side_id = :side AND c.id = ANY(:ids) AND (:forgotten OR NOT c.forgotten)"
                    .formatted(ChunkRows.COLUMNS, ChunkRows.TABLES);

    private record Scored(String id, double score) {}

    private record Statistic(long term, long chunks, long sideChunks) {}

    private final DatabaseClient database;

    Mono<List<SearchHit>> run(PoolSide side, List<IndexedWord> query, SearchRequest search) {
        return ranking(side, bothEnds(query))
                .flatMapMany(ranking -> Flux.fromIterable(rounds(ranking))
                        .concatMap(leads -> shortlist(side, search, ranking, leads), 0))
                .scan(List.<Scored>of(), LocalSearch::union)
                .takeUntil(hits -> hits.size() >= search.limit())
                .last(List.of())
                .map(hits -> hits.stream()
                        .filter(hit -> hit.score() >= search.threshold())
                        .sorted(Comparator.comparingDouble(Scored::score).reversed())
                        .limit(search.limit())
                        .toList())
                .flatMap(best -> best.isEmpty() ? Mono.just(List.of()) : read(side, search, best));
    }

    /** Only the best are read whole. One that has gone meanwhile is left out. */
    private Mono<List<SearchHit>> read(PoolSide side, SearchRequest search, List<Scored> best) {
        Passage.Kind kind = search.mode() == SearchRequest.Mode.CHUNKS ? Passage.Kind.CHUNK : Passage.Kind.MEMORY;
        return database.sql(CHOSEN)
                .bind("side", side.id())
                .bind("ids", best.stream().map(Scored::id).toArray(String[]::new))
                .bind("forgotten", search.includeForgotten())
                .map(row -> ChunkRows.read(row, kind))
                .all()
                .collectMap(Passage::id)
                .map(passages -> best.stream()
                        .flatMap(chunk -> Stream.ofNullable(passages.get(chunk.id()))
                                .map(passage -> new SearchHit(passage, chunk.score())))
                        .toList());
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

    /** Empty when no chunk holds any of the words. */
    private Mono<ChunkRanking> ranking(PoolSide side, List<IndexedWord> query) {
        Stream<Long> terms = query.stream().flatMap(IndexedWord::withPieces).map(word -> word.term(side));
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

    /**
     * Groups the terms, the weightiest first, so that each group leads to a bounded number of chunks. A later group is
     * needed only when the earlier ones found too few.
     */
    private static List<List<Long>> rounds(ChunkRanking ranking) {
        var rounds = new ArrayList<List<Long>>();
        long reached = 0;
        for (long term : ranking.terms().keySet()) {
            if (rounds.isEmpty() || reached + ranking.chunksWith(term) > CANDIDATES) {
                rounds.add(new ArrayList<>());
                reached = 0;
            }
            rounds.get(rounds.size() - 1).add(term);
            reached += ranking.chunksWith(term);
        }
        return rounds.subList(0, Math.min(rounds.size(), MAX_ROUNDS));
    }

    private Mono<List<Scored>> shortlist(PoolSide side, SearchRequest search, ChunkRanking ranking, List<Long> leads) {
        var filter = new FilterSql(search.filter(), "p.metadata");
        String passes = search.filter().equals(MetadataFilter.NONE)
                ? "true"
                : "EXISTS (SELECT FROM local_part p WHERE p.seq = c.part_seq AND %s)".formatted(filter.condition());
        Map<Long, Double> terms = ranking.terms();
        List<Long> weighed = terms.keySet().stream().limit(MAX_SHORTLIST_TERMS).toList();
        List<Long> weighedLeads = leads.stream().filter(weighed::contains).toList();
        List<Long> others =
                weighed.stream().filter(term -> !leads.contains(term)).toList();
        String size = "cardinality(c.terms) AS size";
        String withLead = HOLDING.formatted(size, "c.terms @> ARRAY[lead.term]", passes);
        // A copy, or a long array would be read from storage again for each term.
        String copy = "c.terms || CAST('{}' AS bigint[]) AS terms";
        String withOthers = HOLDING.formatted(copy, "c.terms && :round AND c.terms && :others", passes);
        String withSlightLead = HOLDING.formatted(size, "c.terms && :slightLeads", passes);
        return database.sql(SHORTLISTED.formatted(withLead, withOthers, withSlightLead))
                .bindValues(filter.parameters())
                .bind("side", side.id())
                .bind("forgotten", search.includeForgotten())
                .bind("candidates", CANDIDATES)
                .bind("round", SqlParameters.numbers(leads))
                .bind("leads", SqlParameters.numbers(weighedLeads))
                .bind("leadWeights", weighedLeads.stream().map(terms::get).toArray(Double[]::new))
                .bind("slightLeads", SqlParameters.numbers(leads.subList(weighedLeads.size(), leads.size())))
                .bind("others", SqlParameters.numbers(others))
                .bind("otherWeights", others.stream().map(terms::get).toArray(Double[]::new))
                .bind("every", terms.keySet().toArray(Long[]::new))
                .bind("shortlist", SHORTLIST + search.limit())
                .map(row -> new Scored(
                        SqlColumns.text(row, "id"),
                        ranking.score(
                                Set.of(requireNonNull(row.get("matched", Long[].class))),
                                SqlColumns.integer(row, "size"))))
                .all()
                .collectList();
    }

    private static List<Scored> union(List<Scored> earlier, List<Scored> later) {
        return Stream.concat(earlier.stream(), later.stream()).distinct().toList();
    }
}
