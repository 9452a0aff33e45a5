package dev.memgate.pool;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A pool within a team, whether or not anything has been written to it.
 *
 * @param owner the member whose private pool this is, or null for a shared pool
 */
public record PoolName(@Nullable UUID owner, String label) {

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
