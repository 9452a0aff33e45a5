package dev.memgate.limit;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one upstream key may make in any minute, shared among lanes and teams.
 *
 * <p>This is a sliding window, because a token bucket lets through its capacity plus a minute's refill. Within a lane
 * a team may hold at most four times what is still free (the "dynamic threshold" of switch buffers): a lone team gets
 * four fifths, and some is always left for whoever comes next. Teams that have lately been refused get equal shares.
 */
final class BudgetWindow {

    /** A minute, plus a second because a request may be made at the very end of its slot. */
    private static final long SLOT_LIFE_SECONDS = 61;

    /** How long a refusal or a write shows demand: long enough to outlast the requests that were in its way. */
    private static final long DEMAND_NANOS = TimeUnit.SECONDS.toNanos(2 * SLOT_LIFE_SECONDS);

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final int HELD_PER_FREE = 4;
    private static final int OUTBOX_FLOOR_PERCENT = 15;
    private static final int RECEIPT_PERCENT = 5;

    private record Claim(UUID teamId, BudgetLane lane) {}

    /** Requests counted by lane, by claim, and by the member who made them through this replica. */
    private static final class Tally {
        private final Map<BudgetLane, Long> byLane = new EnumMap<>(BudgetLane.class);
        private final Map<Claim, Long> byClaim = new HashMap<>();
        private final Map<UUID, Long> byMember = new HashMap<>();

        void addToMember(UUID memberId, long count) {
            byMember.merge(memberId, count, (held, more) -> held + more == 0 ? null : held + more);
        }

        void add(Claim claim, long count) {
            byLane.merge(claim.lane(), count, Long::sum);
            byClaim.merge(claim, count, (held, more) -> held + more == 0 ? null : held + more);
        }

        long of(BudgetLane lane) {
            return byLane.getOrDefault(lane, 0L);
        }

        long ofMember(@Nullable UUID memberId) {
            return byMember.getOrDefault(memberId, 0L);
        }

        Usage seenBy(Claim claim) {
            return new Usage(
                    of(BudgetLane.RECALL),
                    of(BudgetLane.WRITE),
                    of(BudgetLane.RECEIPT),
                    byClaim.getOrDefault(claim, 0L));
        }
    }

    private record Usage(long recall, long writes, long receipts, long own) {
        long of(BudgetLane lane) {
            return switch (lane) {
                case RECALL -> recall;
                case WRITE -> writes;
                case RECEIPT -> receipts;
            };
        }

        Usage plusOwn(BudgetLane lane, long more) {
            return new Usage(
                    recall + (lane == BudgetLane.RECALL ? more : 0),
                    writes + (lane == BudgetLane.WRITE ? more : 0),
                    receipts + (lane == BudgetLane.RECEIPT ? more : 0),
                    own + more);
        }

        Usage minus(Usage other) {
            return new Usage(recall - other.recall, writes - other.writes, receipts - other.receipts, own - other.own);
        }
    }

    private final long perMinute;
    private final LongSupplier nanoTime;
    private final long origin;
    /** Each second's requests, by when they leave the window. */
    private final NavigableMap<Long, Tally> slots = new TreeMap<>();

    private final Tally window = new Tally();
    private final Map<BudgetLane, Map<UUID, Long>> contenders = new EnumMap<>(BudgetLane.class);
    private long outboxWaitingUntil;
    private long recallPausedUntil;
    private long outboxPausedUntil;

    /** Time is monotonic, so that setting the wall clock neither refills nor freezes the budget. */
    BudgetWindow(int perMinute, LongSupplier nanoTime) {
        this.perMinute = perMinute;
        this.nanoTime = nanoTime;
        this.origin = nanoTime.getAsLong();
    }

    long perMinute() {
        return perMinute;
    }

    /** Spends one request, or throws a 429 {@link Problem} that says when there will be room. */
    synchronized void spend(UUID teamId, BudgetLane lane) {
        long now = advance();
        var claim = new Claim(teamId, lane);
        requireRoom(claim, null, now);
        count(claim, now);
    }

    /**
     * Counts a request against a member before it is spent for the team, or throws as {@link #spend} does. A member must
     * leave the team a quarter as many as they hold, so a lone one gets four fifths of its share.
     */
    synchronized void spendOfMember(UUID memberId, UUID teamId, BudgetLane lane) {
        long now = advance();
        requireRoom(new Claim(teamId, lane), memberId, now);
        slot(now).addToMember(memberId, 1);
        window.addToMember(memberId, 1);
    }

    /** How many requests, by anybody, may yet be made with the last of them this team's. A team's own requests bring its
     * refusal nearest, so those are assumed. Throws as {@link #spend} does, and spends nothing.
     */
    synchronized long room(UUID teamId, BudgetLane lane) {
        long now = advance();
        var claim = new Claim(teamId, lane);
        requireRoom(claim, null, now);
        Usage used = window.seenBy(claim);
        long fits = 0;
        for (long step = Long.highestOneBit(perMinute); step > 0; step /= 2) {
            fits += hasRoom(lane, used.plusOwn(lane, fits + step), now) ? step : 0;
        }
        return fits + 1;
    }

    /** Counts a request that some replica has made, whether or not there is room for it. */
    synchronized void spent(UUID teamId, BudgetLane lane, Duration ago) {
        long then = advance() - ago.toNanos();
        noteDemand(lane, then);
        count(new Claim(teamId, lane), then);
    }

    /** Notes that some replica has had to refuse this team. */
    synchronized void refused(UUID teamId, BudgetLane lane, Duration ago) {
        long then = advance() - ago.toNanos();
        noteDemand(lane, then);
        contenders(lane).merge(teamId, then + DEMAND_NANOS, Math::max);
    }

    private void requireRoom(Claim claim, @Nullable UUID memberId, long now) {
        BudgetLane lane = claim.lane();
        long pausedUntil = lane == BudgetLane.RECALL ? recallPausedUntil : outboxPausedUntil;
        if (now < pausedUntil) {
            throw refusal("Supermemory has asked the gateway to slow down.", pausedUntil - now);
        }
        noteDemand(lane, now);
        Usage used = window.seenBy(claim);
        if (!hasRoom(lane, used.plusOwn(lane, window.ofMember(memberId) / HELD_PER_FREE), now)) {
            contenders(lane).put(claim.teamId(), now + DEMAND_NANOS);
            throw refusal(
                    "%s share of the upstream's requests for this minute is spent."
                            .formatted(hasRoom(lane, used, now) ? "Your" : "Your team's"),
                    waitFor(claim, memberId, now));
        }
    }

    private void noteDemand(BudgetLane lane, long time) {
        if (lane != BudgetLane.RECALL) {
            outboxWaitingUntil = Math.max(outboxWaitingUntil, time + DEMAND_NANOS);
        }
    }

    private void count(Claim claim, long time) {
        slot(time).add(claim, 1);
        window.add(claim, 1);
    }

    private Tally slot(long time) {
        return slots.computeIfAbsent((Math.floorDiv(time, SECOND) + SLOT_LIFE_SECONDS) * SECOND, key -> new Tally());
    }

    /** Obeys the upstream's own 429. One that answered the outbox leaves recall free to try. */
    synchronized void pause(BudgetLane refused, Duration wait) {
        long until = advance() + wait.toNanos();
        outboxPausedUntil = Math.max(outboxPausedUntil, until);
        if (refused == BudgetLane.RECALL) {
            recallPausedUntil = Math.max(recallPausedUntil, until);
        }
    }

    /** The requests of the last minute. */
    synchronized long used(BudgetLane lane) {
        advance();
        return window.of(lane);
    }

    private long advance() {
        long now = nanoTime.getAsLong() - origin;
        while (!slots.isEmpty() && slots.firstKey() <= now) {
            Tally expired = slots.pollFirstEntry().getValue();
            expired.byClaim.forEach((claim, count) -> window.add(claim, -count));
            expired.byMember.forEach((memberId, count) -> window.addToMember(memberId, -count));
            contenders.values().forEach(teams -> teams.values().removeIf(until -> until <= now));
        }
        return now;
    }

    private boolean hasRoom(BudgetLane lane, Usage used, long now) {
        long outbox = used.writes() + used.receipts();
        long floor = Math.max(1, perMinute * OUTBOX_FLOOR_PERCENT / 100);
        long unspent = perMinute - used.recall() - outbox;
        // The outbox may have half of what recall leaves, and never less than its floor.
        long outboxRoom = Math.min(unspent, Math.max(floor, (perMinute - used.recall()) / 2) - outbox);
        long free = switch (lane) {
            case RECALL -> unspent - (now < outboxWaitingUntil ? Math.max(0, floor - outbox) : 0);
            case WRITE -> outboxRoom;
            // At least two, since one check can take two requests.
            case RECEIPT -> Math.min(outboxRoom, Math.max(2, perMinute * RECEIPT_PERCENT / 100) - used.receipts());
        };
        // The threshold alone would favour whichever of two bursts comes first, minute after minute.
        long equalShares = HELD_PER_FREE * Math.max(1L, contenders(lane).size()) + 1;
        return used.own() < HELD_PER_FREE * free && used.own() * equalShares < HELD_PER_FREE * (used.of(lane) + free);
    }

    private long waitFor(Claim claim, @Nullable UUID memberId, long now) {
        Usage used = window.seenBy(claim);
        long ofMember = window.ofMember(memberId);
        for (Map.Entry<Long, Tally> slot : slots.entrySet()) {
            used = used.minus(slot.getValue().seenBy(claim));
            ofMember -= slot.getValue().ofMember(memberId);
            if (hasRoom(claim.lane(), used.plusOwn(claim.lane(), ofMember / HELD_PER_FREE), slot.getKey())) {
                return slot.getKey() - now;
            }
        }
        return TimeUnit.SECONDS.toNanos(SLOT_LIFE_SECONDS);
    }

    /** The teams that have lately been refused in this lane, and until when that counts. */
    private Map<UUID, Long> contenders(BudgetLane lane) {
        return contenders.computeIfAbsent(lane, key -> new HashMap<>());
    }

    private static Problem refusal(String message, long waitNanos) {
        return Problem.retryLater(CallError.UPSTREAM_BUDGET_SPENT, message, Duration.ofNanos(waitNanos));
    }
}
