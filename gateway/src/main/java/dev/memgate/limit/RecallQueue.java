package dev.memgate.limit;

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
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.resources.LoopResources;

/**
 * Holds back new recalls while the gateway is short of CPU, so that captures and the calls that it has begun come first.
 *
 * <p>An event loop serves all that is ready before it looks at its sockets again, and a call needs several such turns.
 * If a turn began every recall that had arrived, turns would grow until each call missed its deadline, and a healthy
 * upstream got the blame. So recalls begin in rounds, and in smaller ones while rounds are slow, as in a JVM that has
 * just started. A round ends when every loop has had a turn, since a call's connections may belong to any of them.
 */
@Component
public class RecallQueue {

    private static final int MOST_FOR_A_LOOP = 16;
    private static final int FEWEST_FOR_A_LOOP = 2;

    /** A recall with nothing cached needs about twenty turns. */
    private static final long SLOW_ROUND_NANOS = Duration.ofMillis(50).toNanos();

    private record Waiter(EventExecutor loop, MonoSink<Void> start, long sinceNanos) {}

    private final List<EventExecutor> loops = new ArrayList<>();
    private final Clock clock;
    private final long patienceNanos;

    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private int startsForALoop = MOST_FOR_A_LOOP;
    private int startsLeft;

    @Autowired
    RecallQueue(RecallSettings settings, MeterRegistry meters) {
        this(EventLoops.SHARED.onServer(LoopResources.DEFAULT_NATIVE), settings, meters);
    }

    RecallQueue(Iterable<EventExecutor> all, RecallSettings settings, MeterRegistry meters) {
        all.forEach(loops::add);
        clock = meters.config().clock();
        // Leaves the store a second of the default deadline. With less, the call to it may well be spent for nothing.
        patienceNanos = settings.deadline().toNanos() * 3 / 5;
        startsLeft = startsForALoop * loops.size();
        Gauge.builder("memgate.recall.waiting", this::waiting).register(meters);
    }

    /** Completes when the recall may begin, or fails with {@code busy}. One that is not on an event loop holds none up. */
    public Mono<Void> turn() {
        return Mono.create(start -> {
            Optional<EventExecutor> own =
                    loops.stream().filter(EventExecutor::inEventLoop).findFirst();
            if (own.isEmpty() || !mustWait(own.get(), start)) {
                start.success();
            }
        });
    }

    private synchronized boolean mustWait(EventExecutor loop, MonoSink<Void> start) {
        if (startsLeft > 0) {
            countStart();
            return false;
        }
        waiters.add(new Waiter(loop, start, clock.monotonicTime()));
        return true;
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
        while (startsLeft > 0 && !waiters.isEmpty()) {
            Waiter first = waiters.remove();
            if (clock.monotonicTime() - first.sinceNanos() < patienceNanos) {
                first.loop().execute(first.start()::success);
                countStart();
            } else {
                first.loop().execute(() -> first.start().error(busy()));
            }
        }
    }

    private synchronized int waiting() {
        return waiters.size();
    }

    private static Problem busy() {
        return Problem.retryLater(
                CallError.BUSY, "The gateway has more recalls than it can serve.", Duration.ofSeconds(1));
    }
}
