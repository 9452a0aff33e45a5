package dev.memgate.memory;

/** One stretch of a sorted, filtered list. */
public record ListRequest(
        MetadataFilter filter, Sort sort, boolean ascending, int offset, int limit, boolean includeForgotten) {

    public enum Sort {
        CREATED_AT,
        UPDATED_AT,
        POSITION
    }

    public ListRequest withFilter(MetadataFilter other) {
        return new ListRequest(other, sort, ascending, offset, limit, includeForgotten);
    }

    public ListRequest withRange(int otherOffset, int otherLimit) {
        return new ListRequest(filter, sort, ascending, otherOffset, otherLimit, includeForgotten);
    }
}
