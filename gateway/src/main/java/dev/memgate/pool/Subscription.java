package dev.memgate.pool;

import java.util.UUID;

/**
 * A team's wish to recall another team's pool. Whether it is granted is for the access rules to say.
 *
 * @param pool the pool's name in the team that has it
 * @param published whether that team offers it
 * @param byAdmin whether an admin or the teams file made the subscription
 * @param company whether an admin has subscribed every team to it
 * @param transcripts whether the pool's shared side takes transcripts, or still holds one
 * @param localOnly whether the subscriber keeps its text on the local store
 * @param upstream whether the pool lies outside the local store
 */
public record Subscription(
        UUID teamId,
        String team,
        String pool,
        boolean published,
        boolean byAdmin,
        boolean company,
        boolean transcripts,
        boolean localOnly,
        boolean upstream) {

    /** As a policy names it, and as its text is labelled. */
    public String name() {
        return team + "/" + pool;
    }

    public PoolName poolName() {
        return PoolName.pinned(pool);
    }
}
