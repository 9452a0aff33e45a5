package dev.memgate.store.local;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.FilterSql;
import dev.memgate.database.SqlColumns;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.SearchRequest;
import io.r2dbc.spi.Readable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A chunk on a search's shortlist, with all that its score depends on.
 *
 * @param matched the query's terms that it holds
 * @param size how many terms it has
 * @param vector null if it is not in English, or has not been embedded yet
 */
record CandidateChunk(
        String id,
        long part,
        Set<Long> matched,
        int size,
        @Nullable MeaningVector vector) {
    /** Ends a query whose table {@code best} names the chunks. {@code :every} is the query's terms. */
    static final String OF_BEST = """
            SELECT ARRAY(SELECT term FROM unnest(c.terms) term WHERE term IN (SELECT unnest(:every))) AS matched,
                cardinality(c.terms) AS size, c.id, part_seq, v.vector
            FROM best JOIN local_chunk c USING (part_seq, position) LEFT JOIN local_vector v USING (part_seq, position)
            WHERE :forgotten OR NOT c.forgotten ORDER BY part_seq DESC, position""";

    /** SQL for whether the part of the row {@code c} passes a search's filter, which calls the part {@code p}. */
    static String passes(SearchRequest search, FilterSql filter) {
        return search.filter().equals(MetadataFilter.NONE)
                ? "true"
                : "EXISTS (SELECT FROM local_part p WHERE p.side_id = :side AND p.seq = c.part_seq AND %s)"
                        .formatted(filter.condition());
    }

    static CandidateChunk read(Readable row) {
        byte[] vector = row.get("vector", byte[].class);
        return new CandidateChunk(
                SqlColumns.text(row, "id"),
                SqlColumns.number(row, "part_seq"),
                Set.of(requireNonNull(row.get("matched", Long[].class))),
                SqlColumns.integer(row, "size"),
                vector == null ? null : new MeaningVector(vector));
    }
}
