package dev.memgate.limit;

import static java.util.Objects.requireNonNull;

import dev.memgate.http.DetachedWork;
import dev.memgate.http.EventLoops;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Holds back new recalls while the gateway is short of CPU, so that captures and the calls that it has begun come first.
 *
 * <p>An event loop serves all that is ready before it looks at its sockets again, and a call needs several such turns.
 * If a turn began every recall that had arrived, turns would grow until each call missed its deadline, and a healthy
 * upstream got the blame. So recalls begin in rounds, and in smaller ones while rounds are slow, as in a JVM that has
 * just started. A round ends when every loop has had a turn, since a call's connections may belong to any of them.
 *
 * <p>Members take turns. Their limits are checked only after the wait, so in a single line one member's flood would get
 * everybody refused. Once the queue is full, a member who has their share of it is given no more places, so a
 * lasting overload costs a cheap refusal for each recall too many.
 */
@Component
public class RecallQueue {

    private static final int MOST_FOR_A_LOOP = 16;
    private static final int FEWEST_FOR_A_LOOP = 2;

    /** A recall with nothing cached needs about twenty turns. */
    private static final long SLOW_ROUND_NANOS = Duration.ofMillis(50).toNanos();

    /** A number and not a time, since a flood takes thousands of places before the first of them has waited long. */
    private static final int PLACES_FOR_A_LOOP = 1000;

    /** A long queue rides out a burst. In a flood it only adds to each wait, and to what the collector must copy. */
    private static final int PLACES_FOR_A_LOOP_IN_A_FLOOD = 64;

    /** A flood begins when the queue fills, and is over when it has not been full for this long. */
    private static final long CALM_NANOS = Duration.ofSeconds(1).toNanos();

    private record Waiter(EventExecutor loop, CompletableFuture<Void> start, long sinceNanos) {}

    private final List<EventExecutor> loops = new ArrayList<>();
    private final Clock clock;
    private final long patienceNanos;

    /** By member, the next to have a turn first. No line is empty. */
    private final Map<UUID, Queue<Waiter>> lines = new LinkedHashMap<>();

    private final AtomicInteger waiting = new AtomicInteger();
    private volatile long floodEndsNanos;
    private int startsForALoop = MOST_FOR_A_LOOP;
    private int startsLeft;

    @Autowired
    RecallQueue(RecallSettings settings, MeterRegistry meters) {
        this(EventLoops.all(), settings, meters);
    }

    RecallQueue(Iterable<EventExecutor> all, RecallSettings settings, MeterRegistry meters) {
        all.forEach(loops::add);
        clock = meters.config().clock();
        // Leaves the store a second of the default deadline. With less, the call to it may well be spent for nothing.
        patienceNanos = settings.deadline().toNanos() * 3 / 5;
        floodEndsNanos = clock.monotonicTime();
        startsLeft = startsForALoop * loops.size();
        Gauge.builder("memgate.recall.waiting", waiting::get).register(meters);
    }

    /**
     * Takes a place at once. Completes when the recall may begin, or fails with {@code busy}. One that is not on an event loop
     * holds none up.
     */
    public Mono<Void> turn(UUID memberId) {
        for (EventExecutor loop : loops) {
            if (loop.inEventLoop()) {
                return takePlace(memberId, loop);
            }
        }
        return Mono.empty();
    }

    public boolean isFull() {
        return waiting.get() >= places();
    }

    /** Whether the queue is full and the member has their share of it, so that another recall is best refused unread. */
    public boolean isFullFor(UUID memberId) {
        return isFull() && hasTheirShare(memberId);
    }

    private synchronized boolean hasTheirShare(UUID memberId) {
        Queue<Waiter> line = lines.get(memberId);
        return line != null && line.size() >= places() / lines.size();
    }

    private int places() {
        boolean flood = clock.monotonicTime() - floodEndsNanos < 0;
        return loops.size() * (flood ? PLACES_FOR_A_LOOP_IN_A_FLOOD : PLACES_FOR_A_LOOP);
    }

    private synchronized Mono<Void> takePlace(UUID memberId, EventExecutor loop) {
        if (startsLeft > 0) {
            countStart();
            return Mono.empty();
        }
        var waiter = new Waiter(loop, new CompletableFuture<>(), clock.monotonicTime());
        lines.computeIfAbsent(memberId, id -> new ArrayDeque<>()).add(waiter);
        if (waiting.incrementAndGet() >= places()) {
            floodEndsNanos = waiter.sinceNanos() + CALM_NANOS;
        }
        return DetachedWork.outcomeOf(waiter.start());
    }

    private void countStart() {
        if (--startsLeft == 0) {
            long since = clock.monotonicTime();
            var yetToTurn = new AtomicInteger(loops.size());
            Runnable turned = () -> {
                if (yetToTurn.decrementAndGet() == 0) {
                    nextRound(clock.monotonicTime() - since);
                }
            };
            for (EventExecutor loop : loops) {
                // Not execute(): a loop runs a task that a task adds in the same turn, but one that is scheduled in the
                // next.
                var unused = loop.schedule(turned, 0, TimeUnit.NANOSECONDS);
            }
        }
    }

    private synchronized void nextRound(long lastTookNanos) {
        startsForALoop = lastTookNanos > SLOW_ROUND_NANOS
                ? Math.max(FEWEST_FOR_A_LOOP, startsForALoop / 2)
                : Math.min(MOST_FOR_A_LOOP, startsForALoop + 1);
        startsLeft = startsForALoop * loops.size();
        refuseOverdue();
        while (startsLeft > 0 && !lines.isEmpty()) {
            Waiter next = takeNext();
            next.loop().execute(() -> next.start().complete(null));
            countStart();
        }
    }

    private void refuseOverdue() {
        long now = clock.monotonicTime();
        for (Queue<Waiter> line : lines.values()) {
            while (!line.isEmpty() && now - line.element().sinceNanos() >= patienceNanos) {
                Waiter overdue = line.remove();
                waiting.decrementAndGet();
                overdue.loop().execute(() -> overdue.start().completeExceptionally(busy()));
            }
        }
        lines.values().removeIf(Queue::isEmpty);
    }

    private Waiter takeNext() {
        UUID memberId = lines.keySet().iterator().next();
        Queue<Waiter> line = requireNonNull(lines.remove(memberId));
        Waiter next = line.remove();
        waiting.decrementAndGet();
        if (!line.isEmpty()) {
            lines.put(memberId, line);
        }
        return next;
    }

    public static Problem busy() {
        return Problem.retryLater(
                CallError.BUSY, "The gateway has more recalls than it can serve.", Duration.ofSeconds(1));
    }
}
