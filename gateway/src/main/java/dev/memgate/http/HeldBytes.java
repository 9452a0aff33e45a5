package dev.memgate.http;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/**
 * Heap that one request, or one piece of its work, holds against the shares of its member, its team and the process.
 * Closing it gives everything back, and what is added later is ignored.
 */
@RequiredArgsConstructor
public final class HeldBytes implements AutoCloseable {

    /** The last fifth of the process's share is kept for teams that hold no more than this. */
    private static final long MODEST_TEAM = HeapShare.ROOM / 32;

    /** Callers who are not signed in count as one team, with a fixed number of members that addresses are spread over. */
    private static final HeapShare STRANGERS = new HeapShare(HeapShare.ROOM / 16, "Requests with no sign-in");

    private static final Map<Integer, HeapShare> ADDRESSES = new ConcurrentHashMap<>();

    /** Null where nobody is charged, as in background work. */
    private final @Nullable HeapShare member;

    private final HeapShare team;
    private long held;
    private boolean closed;

    /** What is added to this is held until the request ends. */
    public static HeldBytes ofRequest(ContextView context) {
        return context.hasKey(HeldBytes.class) ? context.get(HeldBytes.class) : new HeldBytes(null, STRANGERS);
    }

    static HeldBytes ofStranger(@Nullable InetSocketAddress peer) {
        int slot = peer == null ? 0 : Objects.hashCode(peer.getAddress()) & 63;
        return new HeldBytes(
                ADDRESSES.computeIfAbsent(slot, key -> new HeapShare(STRANGERS.limit / 4, "Your requests")), STRANGERS);
    }

    /** An empty holding against the same shares, for work that ends before the request does, or after it. */
    public HeldBytes another() {
        return new HeldBytes(member, team);
    }

    /** Holds the bytes, or throws a 503 {@link Problem} and holds none of them. */
    public synchronized void add(long bytes) {
        if (member == null || closed || bytes <= 0) {
            return;
        }
        addAnyway(bytes);
        for (HeapShare share : List.of(member, team, HeapShare.PROCESS)) {
            long kept = share == HeapShare.PROCESS && team.held() > MODEST_TEAM ? share.limit / 5 : 0;
            if (share.held() > share.limit - kept) {
                addAnyway(-bytes);
                throw Problem.retryLater(
                        CallError.BUSY, share.holders + " hold too much memory.", Duration.ofSeconds(1));
            }
        }
    }

    /** For a holding that follows one growing thing: holds this much in all, or throws as {@link #add} does. */
    public synchronized void growTo(long bytes) {
        add(Math.min(bytes, HeapShare.LARGEST_CHARGE) - held);
    }

    /** Counts bytes that are in memory already, so that refusing them would save nothing. */
    synchronized void addAnyway(long bytes) {
        if (member != null && !closed) {
            held += bytes;
            member.held.addAndGet(bytes);
            team.held.addAndGet(bytes);
            HeapShare.PROCESS.held.addAndGet(bytes);
        }
    }

    @Override
    public synchronized void close() {
        addAnyway(-held);
        closed = true;
    }
}
