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

    private static final String NEAREST = """
            WITH best AS (
                SELECT part_seq, position FROM (
                    SELECT part_seq, position, bit_count(signs # (SELECT CAST(:signs AS bit(384)))) AS distance
                    FROM local_vector c WHERE side_id = :side AND signs IS NOT NULL AND %s
                    ORDER BY part_seq DESC LIMIT :newest) compared
                ORDER BY distance, part_seq DESC LIMIT :shortlist
            )
            """ + CandidateChunk.OF_BEST;

    private final DatabaseClient database;

    Flux<CandidateChunk> of(PoolSide side, SearchRequest search, ChunkRanking ranking, MeaningVector query) {
        var filter = new FilterSql(search.filter(), "p.metadata");
        return database.sql(NEAREST.formatted(CandidateChunk.passes(search, filter)))
                .bindValues(filter.parameters())
                .bind("side", side.id())
                .bind("signs", query.signs())
                .bind("forgotten", search.includeForgotten())
                .bind("every", SqlParameters.numbers(ranking.terms().keySet()))
                .bind("newest", NEWEST_COMPARED)
                .bind("shortlist", SHORTLIST + search.limit())
                .map(CandidateChunk::read)
                .all();
    }
}
