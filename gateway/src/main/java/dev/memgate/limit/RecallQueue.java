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
 * everybody refused. A member whose line is long and slow is given no more places, so a lasting overload costs a cheap
 * refusal for each recall too many, and those that are let in wait briefly.
 */
@Component
public class RecallQueue {

    private static final int MOST_FOR_A_LOOP = 16;
    private static final int FEWEST_FOR_A_LOOP = 2;

    /** A recall with nothing cached needs about twenty turns. */
    private static final long SLOW_ROUND_NANOS = Duration.ofMillis(50).toNanos();

    /** A line shorter than this is never called long, so a JVM that has just started refuses no ordinary session. */
    private static final int LONG_LINE = 4;

    private record Waiter(EventExecutor loop, CompletableFuture<Void> start, long sinceNanos) {}

    private final List<EventExecutor> loops = new ArrayList<>();
    private final Clock clock;
    private final long patienceNanos;
    private final long slowLineNanos;

    /** By member, the next to have a turn first. No line is empty. */
    private final Map<UUID, Queue<Waiter>> lines = new LinkedHashMap<>();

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
        slowLineNanos = settings.deadline().toNanos() / 10;
        startsLeft = startsForALoop * loops.size();
        Gauge.builder("memgate.recall.waiting", this::waiting).register(meters);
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

    /** Whether the member has so many recalls waiting, for so long, that another is best refused unread. */
    public synchronized boolean isFullFor(UUID memberId) {
        Queue<Waiter> line = lines.get(memberId);
        return line != null
                && line.size() >= LONG_LINE
                && clock.monotonicTime() - line.element().sinceNanos() >= slowLineNanos;
    }

    private synchronized Mono<Void> takePlace(UUID memberId, EventExecutor loop) {
        if (startsLeft > 0) {
            countStart();
            return Mono.empty();
        }
        var waiter = new Waiter(loop, new CompletableFuture<>(), clock.monotonicTime());
        lines.computeIfAbsent(memberId, id -> new ArrayDeque<>()).add(waiter);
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
                overdue.loop().execute(() -> overdue.start().completeExceptionally(busy()));
            }
        }
        lines.values().removeIf(Queue::isEmpty);
    }

    private Waiter takeNext() {
        UUID memberId = lines.keySet().iterator().next();
        Queue<Waiter> line = requireNonNull(lines.remove(memberId));
        Waiter next = line.remove();
        if (!line.isEmpty()) {
            lines.put(memberId, line);
        }
        return next;
    }

    private synchronized int waiting() {
        return lines.values().stream().mapToInt(Queue::size).sum();
    }

    public static Problem busy() {
        return Problem.retryLater(
                CallError.BUSY, "The gateway has more recalls than it can serve.", Duration.ofSeconds(1));
    }
}
