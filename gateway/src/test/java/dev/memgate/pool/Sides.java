package dev.memgate.pool;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Makes pool sides for tests of the stores, which otherwise only tag resolution can. */
public final class Sides {

    private static final AtomicLong IDS = new AtomicLong(1_000_000);

    private Sides() {}

    /** A side that is the member's, or with null the team's. */
    public static PoolSide of(UUID teamId, UUID memberId) {
        return of(teamId, memberId, "shared:test");
    }

    public static PoolSide of(UUID teamId, UUID memberId, String pool) {
        return new PoolSide(1, teamId, memberId, pool, "local", "mg:test");
    }

    /** A shared side with a namespace that nothing has written to. */
    public static PoolSide fresh(UUID teamId, String store) {
        long id = IDS.incrementAndGet();
        return new PoolSide(id, teamId, null, "shared:test", store, "mg:test:" + id);
    }
}
