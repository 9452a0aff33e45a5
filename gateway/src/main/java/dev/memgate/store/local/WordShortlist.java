package dev.memgate.store.local;

import dev.memgate.database.FilterSql;
import dev.memgate.database.SqlParameters;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Draws up a search's candidates through the query's most telling terms. */
@RequiredArgsConstructor
final class WordShortlist {
    private static final int MAX_SHORTLIST_TERMS = 24;
    private static final int CANDIDATES = 2_000;
    private static final int SHORTLIST = 50;
    private static final int MAX_ROUNDS = 4;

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
            """ + CandidateChunk.OF_BEST;

    private final DatabaseClient database;

    Flux<CandidateChunk> of(PoolSide side, SearchRequest search, ChunkRanking ranking) {
        return Flux.fromIterable(rounds(ranking))
                .concatMap(leads -> shortlist(side, search, ranking, leads), 0)
                .scan(
                        List.<CandidateChunk>of(),
                        (earlier, later) ->
                                Stream.concat(earlier.stream(), later.stream()).toList())
                .takeUntil(found ->
                        found.stream().map(CandidateChunk::id).distinct().count() >= search.limit())
                .last()
                .flatMapIterable(found -> found);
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

    private Mono<List<CandidateChunk>> shortlist(
            PoolSide side, SearchRequest search, ChunkRanking ranking, List<Long> leads) {
        var filter = new FilterSql(search.filter(), "p.metadata");
        String passes = CandidateChunk.passes(search, filter);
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
                .map(CandidateChunk::read)
                .all()
                .collectList();
    }
}
