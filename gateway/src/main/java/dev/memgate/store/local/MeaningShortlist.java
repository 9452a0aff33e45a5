package dev.memgate.store.local;

import dev.memgate.database.FilterSql;
import dev.memgate.database.SqlParameters;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;

/**
 * Draws up a search's candidates by meaning. PostgreSQL compares the signs of a side's vectors with the query's, which
 * is rough but needs no extension, and leaves no copy in the gateway that a delete would have to reach.
 */
@RequiredArgsConstructor
final class MeaningShortlist {
    private static final int NEWEST_COMPARED = 200_000;
    private static final int SHORTLIST = 120;
    private static final int SAMPLE = 2_000;

    /** A side with more chunks is gone through in two halves at once, since one statement uses one core. */
    private static final int MOST_IN_ONE_SLICE = 20_000;

    /** Where a slice begins. Slices divide the side's range of part numbers evenly. */
    private static final String START_OF = """
            (SELECT min(part_seq) + (max(part_seq) + 1 - min(part_seq)) * %s / :slices
             FROM local_vector WHERE side_id = :side AND signs IS NOT NULL)""";

    private static final String NEWEST =
            """
            (SELECT part_seq, position, bit_count(signs # (SELECT CAST(:signs AS bit(384)))) AS distance FROM local_vector
             WHERE side_id = :side AND signs IS NOT NULL AND part_seq >= %s AND part_seq < %s
             ORDER BY part_seq DESC LIMIT %%d) c""".formatted(START_OF.formatted(":slice"), START_OF.formatted("(:slice + 1)"));

    /** No chunk can make the shortlist that would not make that of a sample, so only a few are filtered and sorted. */
    private static final String NEAREST = """
            WITH best AS (
                SELECT part_seq, position FROM %1$s
                WHERE %3$s AND distance <= coalesce(
                    (SELECT distance FROM %2$s WHERE %3$s ORDER BY distance OFFSET :shortlist LIMIT 1), 384)
                ORDER BY distance, part_seq DESC LIMIT :shortlist
            )
            """ + CandidateChunk.OF_BEST;

    private final DatabaseClient database;

    Flux<CandidateChunk> of(PoolSide side, SearchRequest search, ChunkRanking ranking, MeaningVector query) {
        var filter = new FilterSql(search.filter(), "p.metadata");
        String nearest = NEAREST.formatted(
                NEWEST.formatted(NEWEST_COMPARED), NEWEST.formatted(SAMPLE), CandidateChunk.passes(search, filter));
        int slices = ranking.sideChunks() > MOST_IN_ONE_SLICE ? 2 : 1;
        return Flux.range(0, slices)
                .flatMapSequential(slice -> database.sql(nearest)
                        .bindValues(filter.parameters())
                        .bind("side", side.id())
                        .bind("slice", slice)
                        .bind("slices", slices)
                        .bind("signs", query.signs())
                        .bind("forgotten", search.includeForgotten())
                        .bind("every", SqlParameters.numbers(ranking.terms().keySet()))
                        .bind("shortlist", SHORTLIST / slices + search.limit())
                        .map(CandidateChunk::read)
                        .all());
    }
}
