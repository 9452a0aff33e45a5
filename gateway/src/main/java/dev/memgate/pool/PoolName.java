package dev.memgate.pool;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A pool within a team, whether or not anything has been written to it.
 *
 * @param owner the member whose private pool this is, or null for a shared pool
 */
public record PoolName(@Nullable UUID owner, String label) {

    /** Starts the label of a review side, and is followed by that of the shared pool which its notes are meant for. */
    public static final String REVIEW = "review:";

    /** Where a member's writes to the shared pool with this label wait for an owner. */
    public static PoolName review(UUID member, String sharedLabel) {
        return new PoolName(member, REVIEW + sharedLabel);
    }

    /** The shared pool with this label. */
    public static PoolName shared(String label) {
        return new PoolName(null, label);
    }

    static PoolName pinned(String name) {
        return new PoolName(null, "shared:" + name);
    }

    static PoolName repository(String tag) {
        return new PoolName(null, "repository:" + tag);
    }

    static PoolName user(UUID member) {
        return new PoolName(member, "private:user");
    }

    static PoolName privateTag(UUID member, String tag) {
        return new PoolName(member, "private:tag:" + tag);
    }

    public boolean isShared() {
        return owner == null;
    }
}
