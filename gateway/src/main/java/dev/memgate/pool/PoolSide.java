package dev.memgate.pool;

import java.util.UUID;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One namespace of one pool: its shared side, or one member's private side. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class PoolSide {

    /** Starts the name of every namespace that a gateway makes. */
    public static final String OWN_PREFIX = "mg:";

    private final long id;
    private final UUID teamId;
    private final @Nullable UUID memberId;
    private final String pool;
    private final String store;
    private final String namespace;

    public long id() {
        return id;
    }

    public UUID teamId() {
        return teamId;
    }

    /** The one member who may read this side, or null for a shared side. */
    public @Nullable UUID memberId() {
        return memberId;
    }

    public boolean isShared() {
        return memberId == null;
    }

    /** The pool's label, such as {@code shared:widgets} or {@code private:user}. */
    public String pool() {
        return pool;
    }

    public String store() {
        return store;
    }

    /** Whether the gateway's own database holds its text. */
    public boolean isLocal() {
        return store.equals(StoreNames.LOCAL);
    }

    /** The name upstream. It must never reach an agent. */
    public String namespace() {
        return namespace;
    }

    /** Whether the namespace was there before the gateway. Such a side takes no writes. */
    public boolean isAdopted() {
        return !namespace.startsWith(OWN_PREFIX);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PoolSide side && side.id == id;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }
}
