package dev.memgate.limit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.memgate.identity.Credentials;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * One upstream key's budget, across replicas. Each replica decides from a {@link BudgetWindow} of its own, which it
 * keeps up to date from a journal in Redis. A request is entered there only if fewer have been entered meanwhile than
 * the window had room for. So the rules exist once, and a replica that loses Redis carries on from what it knew.
 */
public final class UpstreamBudget {

    private static final SharedRedis.Script JOURNAL = SharedRedis.Script.named("budget-journal.lua");
    private static final String SPENT = "spent";
    private static final String REFUSED = "refused";
    private static final String PAUSED = "paused";
    private static final long WHATEVER_THE_ROOM = Integer.MAX_VALUE;

    /** Well inside the time for which a window remembers a refusal. */
    private static final Duration REPEAT_REFUSAL_AFTER = Duration.ofSeconds(30);

    /** A Redis stream's entry id: the server's time, and a count within that millisecond. */
    private record Position(long millis, long sequence) {

        static final Position START = new Position(0, 0);

        static Position of(String id) {
            int dash = id.indexOf('-');
            return new Position(Long.parseLong(id.substring(0, dash)), Long.parseLong(id.substring(dash + 1)));
        }

        boolean isAfter(Position other) {
            return millis > other.millis || (millis == other.millis && sequence > other.sequence);
        }

        @Override
        public String toString() {
            return millis + "-" + sequence;
        }
    }

    private final BudgetWindow window;
    private final SharedRedis redis;
    private final String journal;
    private final Cache<String, Boolean> refusalsTold =
            Caffeine.newBuilder().expireAfterWrite(REPEAT_REFUSAL_AFTER).build();
    private Position read = Position.START;

    public UpstreamBudget(String key, int perMinute, LongSupplier nanoTime, SharedRedis redis) {
        this.window = new BudgetWindow(perMinute, nanoTime);
        this.redis = redis;
        this.journal = "memgate:budget:" + Credentials.hash(key);
        redis.everySecond(Mono.defer(() -> exchange(position(), 0, "")).then());
    }

    public long perMinute() {
        return window.perMinute();
    }

    /** The requests of the last minute, by all replicas. */
    public long used(BudgetLane lane) {
        return window.used(lane);
    }

    /**
     * Spends one request, or fails with a 429 {@link Problem} that says when there will be room. It begins at once. Where the context has a
     * {@link CallBill}, the request also counts against its call, and against its member's part of the team's share.
     */
    public Mono<Void> spend(UUID teamId, BudgetLane lane, ContextView context) {
        try {
            UUID memberId = CallBill.chargeUpstreamCall(context);
            if (memberId != null) {
                spendOfMember(memberId, teamId, lane);
            }
            return spendOfTeam(teamId, lane);
        } catch (Problem spent) {
            return Mono.error(spent);
        }
    }

    private void spendOfMember(UUID memberId, UUID teamId, BudgetLane lane) {
        try {
            window.spendOfMember(memberId, teamId, lane);
        } catch (Problem spent) {
            tellRefusal(entry(REFUSED, lane, teamId));
            throw spent;
        }
    }

    private Mono<Void> spendOfTeam(UUID teamId, BudgetLane lane) {
        if (!redis.isUp()) {
            window.spend(teamId, lane);
            return Mono.empty();
        }
        // Each attempt that is turned down brings entries that fill the room, so the next one is usually refused here.
        return Mono.defer(() -> {
                    // In this order, an entry that arrives in between counts twice rather than not at all.
                    Position known = position();
                    return exchange(known, window.room(teamId, lane), entry(SPENT, lane, teamId));
                })
                .switchIfEmpty(Mono.<Boolean>fromRunnable(() -> window.spend(teamId, lane)))
                .doOnError(Problem.class, spent -> tellRefusal(entry(REFUSED, lane, teamId)))
                .flatMap(entered -> entered ? Mono.empty() : spendOfTeam(teamId, lane));
    }

    /** Obeys the upstream's own 429, on every replica. */
    public void pause(BudgetLane refused, Duration wait) {
        window.pause(refused, wait);
        tell(entry(PAUSED, refused, wait.toMillis()));
    }

    private void tellRefusal(String entry) {
        if (refusalsTold.asMap().putIfAbsent(entry, true) == null) {
            tell(entry);
        }
    }

    private void tell(String entry) {
        exchange(position(), WHATEVER_THE_ROOM, entry).subscribe();
    }

    private static String entry(String kind, BudgetLane lane, Object detail) {
        return kind + " " + lane + " " + detail;
    }

    /** Whether the entry was made. Empty without Redis. */
    private Mono<Boolean> exchange(Position known, long room, String entry) {
        return redis.run(JOURNAL, List.of(journal), known, room, entry).map(reply -> learn(known, reply));
    }

    private synchronized Position position() {
        return read;
    }

    private synchronized boolean learn(Position known, List<Object> reply) {
        boolean entered = (Long) reply.get(0) == 1;
        long now = (Long) reply.get(1);
        if (entered && !Position.of((String) reply.get(reply.size() - 2)).isAfter(known) && read.equals(known)) {
            // The journal has begun again on a server whose clock is behind. Its entries would never count as new.
            read = Position.START;
            return true;
        }
        for (int i = 2; i < reply.size(); i += 2) {
            var position = Position.of((String) reply.get(i));
            if (position.isAfter(read)) {
                read = position;
                apply((String) reply.get(i + 1), Duration.ofMillis(Math.max(0, now - position.millis())));
            }
        }
        return entered;
    }

    private void apply(String entry, Duration ago) {
        String[] words = entry.split(" ", -1);
        switch (words[0]) {
            case SPENT -> window.spent(UUID.fromString(words[2]), BudgetLane.valueOf(words[1]), ago);
            case REFUSED -> window.refused(UUID.fromString(words[2]), BudgetLane.valueOf(words[1]), ago);
            case PAUSED ->
                window.pause(
                        BudgetLane.valueOf(words[1]),
                        Duration.ofMillis(Long.parseLong(words[2])).minus(ago));
            default -> {
                // From a newer release, during a rolling upgrade.
            }
        }
    }
}
