package dev.memgate.pool;

import org.jspecify.annotations.Nullable;

/**
 * The right to change something on one side. Only the access package makes one, and the outbox accepts nothing else.
 *
 * @param whyPrivate what to tell the author, where a write is kept private only because its team is in doubt
 */
public record WriteGrant(PoolSide side, @Nullable String whyPrivate) {

    public WriteGrant(PoolSide side) {
        this(side, null);
    }
}
