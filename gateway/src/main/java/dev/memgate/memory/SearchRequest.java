package dev.memgate.memory;

/**
 * A ranked search. Hits that score under the threshold are left out.
 *
 * @param describeSources false when the caller needs no more of a hit's document than its id
 */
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

    public SearchRequest withQuery(String other) {
        return new SearchRequest(
                other,
                mode,
                limit,
                threshold,
                filter,
                rerank,
                rewriteQuery,
                includeRelated,
                includeForgotten,
                describeSources);
    }

    public SearchRequest withLimit(int other) {
        return new SearchRequest(
                query,
                mode,
                other,
                threshold,
                filter,
                rerank,
                rewriteQuery,
                includeRelated,
                includeForgotten,
                describeSources);
    }

    public SearchRequest withFilter(MetadataFilter other) {
        return new SearchRequest(
                query,
                mode,
                limit,
                threshold,
                other,
                rerank,
                rewriteQuery,
                includeRelated,
                includeForgotten,
                describeSources);
    }
}
