package dev.memgate.memory;

import lombok.With;

/** One stretch of a sorted, filtered list. */
public record ListRequest(
        @With MetadataFilter filter, Sort sort, boolean ascending, int offset, int limit, boolean includeForgotten) {

    public enum Sort {
        CREATED_AT,
        UPDATED_AT,
        POSITION
    }

    public ListRequest withRange(int otherOffset, int otherLimit) {
        return new ListRequest(filter, sort, ascending, otherOffset, otherLimit, includeForgotten);
    }
}
