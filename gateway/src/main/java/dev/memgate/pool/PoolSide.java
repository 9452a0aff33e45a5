package dev.memgate.pool;

import dev.memgate.memory.Visibility;
import java.util.List;
import java.util.UUID;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One namespace of one pool: its shared side, or one member's private side. */
@Getter
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class PoolSide {

    /** Starts the name of every namespace that a gateway makes. */
    public static final String OWN_PREFIX = "mg:";

    private final long id;
    private final UUID teamId;

    /** The one member who may read this side, or null for a shared side. */
    private final @Nullable UUID memberId;
    /** The pool's label, such as {@code shared:widgets} or {@code private:user}. */
    private final String pool;

    private final String store;
    /** The name upstream. It must never reach an agent. */
    private final String namespace;

    /** For binding to a statement as one array. */
    public static Long[] ids(List<PoolSide> sides) {
        return sides.stream().map(PoolSide::id).toArray(Long[]::new);
    }

    public boolean isShared() {
        return memberId == null;
    }

    /** Whether the gateway's own database holds its text. */
    public boolean isLocal() {
        return store.equals(StoreNames.LOCAL);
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

    public Visibility visibility() {
        return isShared() ? Visibility.TEAM : pool.startsWith(PoolName.REVIEW) ? Visibility.REVIEW : Visibility.PRIVATE;
    }

    /** The label of the shared pool that a shared side belongs to, or that a review side's notes are meant for. */
    public String sharedPool() {
        return visibility() == Visibility.REVIEW ? pool.substring(PoolName.REVIEW.length()) : pool;
    }
}
