package dev.memgate.memory;

import lombok.With;

/**
 * A ranked search. Hits that score under the threshold are left out.
 *
 * @param describeSources false when the caller needs no more of a hit's document than its id
 */
@With
public record SearchRequest(
        String query,
        Mode mode,
        int limit,
        double threshold,
        MetadataFilter filter,
        Rerank rerank,
        boolean rewriteQuery,
        boolean includeRelated,
        boolean includeForgotten,
        boolean describeSources) {

    public enum Mode {
        MEMORIES,
        CHUNKS,
        HYBRID
    }

    public enum Rerank {
        NONE,
        ORDER,
        AGGREGATE
    }

    public static SearchRequest plain(String query, Mode mode, int limit, double threshold, MetadataFilter filter) {
        return new SearchRequest(query, mode, limit, threshold, filter, Rerank.NONE, false, false, false, true);
    }
}
