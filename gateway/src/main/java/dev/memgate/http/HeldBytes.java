package dev.memgate.http;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/**
 * Heap that one request, or one piece of its work, holds against the shares of its member, its team and the process.
 * Closing it gives everything back, and what is added later is ignored.
 */
public final class HeldBytes implements AutoCloseable {

    /** The most that one body or upstream reply is charged, so that the largest one allowed always fits a share. */
    static final long LARGEST_CHARGE = 72L << 20;

    private static final long ROOM = Runtime.getRuntime().maxMemory() / 2;
    private static final long MEMBER_LIMIT = Math.max(ROOM * 3 / 10, LARGEST_CHARGE + (4 << 20));
    private static final long TEAM_LIMIT = Math.max(ROOM * 2 / 5, MEMBER_LIMIT);
    private static final long PROCESS_LIMIT = Math.max(ROOM, TEAM_LIMIT * 5 / 4);

    /** The last fifth of the process's share is kept for teams that hold no more than this. */
    private static final long MODEST_TEAM = ROOM / 32;

    private static final Share STRANGERS = new Share(ROOM / 16, "Callers who are not signed in hold");

    /** Addresses are spread over a fixed number of shares, since anybody can come from a new one. */
    private static final List<Share> ADDRESSES = Stream.generate(
                    () -> new Share(ROOM / 64, "Requests from your address hold"))
            .limit(64)
            .toList();

    /** The bytes that all requests of one holder have between them. */
    public static final class Share {
        public static final Share PROCESS = new Share(PROCESS_LIMIT, "The gateway holds");

        private final AtomicLong held = new AtomicLong();
        private final long limit;
        private final String holder;

        private Share(long limit, String holder) {
            this.limit = limit;
            this.holder = holder;
        }

        public long held() {
            return held.get();
        }

        private boolean isOver(long kept) {
            return held.get() > limit - kept;
        }

        public static Share ofMember() {
            return new Share(MEMBER_LIMIT, "Your requests hold");
        }

        public static Share ofTeam() {
            return new Share(TEAM_LIMIT, "Your team's requests hold");
        }
    }

    /** Null where nobody is charged, as in background work. */
    private final @Nullable Share member;

    private final Share team;
    private long held;
    private boolean closed;

    public HeldBytes(@Nullable Share member, Share team) {
        this.member = member;
        this.team = team;
    }

    /** What is added to this is held until the request ends. */
    public static HeldBytes ofRequest(ContextView context) {
        return context.hasKey(HeldBytes.class) ? context.get(HeldBytes.class) : new HeldBytes(null, STRANGERS);
    }

    static HeldBytes ofStranger(@Nullable InetSocketAddress peer) {
        int hash = peer == null ? 0 : Objects.hashCode(peer.getAddress());
        return new HeldBytes(ADDRESSES.get(Math.floorMod(hash, ADDRESSES.size())), STRANGERS);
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
        long kept = team.held.get() > MODEST_TEAM ? PROCESS_LIMIT / 5 : 0;
        Share full =
                member.isOver(0) ? member : team.isOver(0) ? team : Share.PROCESS.isOver(kept) ? Share.PROCESS : null;
        if (full != null) {
            addAnyway(-bytes);
            throw Problem.retryLater(
                    CallError.BUSY, full.holder + " too much memory at the moment.", Duration.ofSeconds(1));
        }
    }

    /** For a holding that follows one growing thing: holds this much in all, or throws as {@link #add} does. */
    public synchronized void growTo(long bytes) {
        add(Math.min(bytes, LARGEST_CHARGE) - held);
    }

    /** Counts bytes that are in memory already, so that refusing them would save nothing. */
    public synchronized void addAnyway(long bytes) {
        if (member != null && !closed) {
            held += bytes;
            member.held.addAndGet(bytes);
            team.held.addAndGet(bytes);
            Share.PROCESS.held.addAndGet(bytes);
        }
    }

    @Override
    public synchronized void close() {
        addAnyway(-held);
        closed = true;
    }
}
