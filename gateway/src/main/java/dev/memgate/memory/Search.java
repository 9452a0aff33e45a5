package dev.memgate.memory;

/**
 * A ranked search. Hits that score under the threshold are left out.
 *
 * @param describeSources false when the caller needs no more of a hit's document than its id
 */
public record Search(
        String query,
        Mode mode,
        int limit,
        double threshold,
        Filter filter,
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

    public static Search plain(String query, Mode mode, int limit, double threshold, Filter filter) {
        return new Search(query, mode, limit, threshold, filter, Rerank.NONE, false, false, false, true);
    }

    public Search withQuery(String other) {
        return new Search(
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

    public Search withLimit(int other) {
        return new Search(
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

    public Search withFilter(Filter other) {
        return new Search(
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
