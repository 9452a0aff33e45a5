package dev.memgate.outbox;

import dev.memgate.database.JobLeadership;
import dev.memgate.database.Notices;
import dev.memgate.http.FailureReports;
import dev.memgate.pool.DeliverySides;
import dev.memgate.pool.PoolSide;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Runs delivery and receipt checks, in the one process that holds the outbox's lock. */
@Component
@RequiredArgsConstructor
class DeliveryLoop implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(DeliveryLoop.class);

    private static final String JOB = "outbox";

    /** Finds what no wake-up announced: retries that fall due, and writes whose notice was lost. */
    private static final Duration POLL = Duration.ofMillis(500);

    private static final Duration DRAIN = Duration.ofSeconds(5);

    private final OutboxQueue backlog;
    private final BatchDelivery delivery;
    private final ReceiptChecks checks;
    private final DeliverySides sides;
    private final JobLeadership leadership;
    private final Notices notices;
    private final OutboxSettings settings;
    private final Scheduler thread = Schedulers.newSingle("outbox", true);
    private final Map<String, DeliveryLanes> byStore = new HashMap<>();
    private final Disposable.Composite loops = Disposables.composite();
    private volatile boolean running;

    /** Tells whichever replica delivers that the side has new changes. */
    void announce(PoolSide side) {
        if (mayDeliver()) {
            wake(side);
        } else {
            notices.send(JOB, side.id());
        }
    }

    private void wake(PoolSide side) {
        if (mayDeliver()) {
            // Lanes for each store, so that one which hangs holds up no other.
            thread.schedule(() -> byStore.computeIfAbsent(
                            side.store(),
                            store -> new DeliveryLanes(delivery, thread, this::mayDeliver, settings.longestBackoff()))
                    .offer(side));
        }
    }

    @Override
    public void start() {
        running = true;
        notices.listen(JOB, sideId -> {
            if (mayDeliver()) {
                // The poll makes up for a failure.
                sides.of(sideId).onErrorComplete().subscribe(this::wake);
            }
        });
        repeat(() -> backlog.sidesWithWork()
                .collectList()
                .flatMapIterable(ids -> ids)
                .concatMap(sides::of)
                .doOnNext(this::wake)
                .then());
        repeat(checks::checkDue);
    }

    /** Lets calls in flight finish. Those that do not are made again after the restart, which is harmless. */
    @Override
    public void stop() {
        running = false;
        loops.dispose();
        Flux.interval(Duration.ZERO, Duration.ofMillis(20), thread)
                .filter(tick -> byStore.values().stream().noneMatch(DeliveryLanes::isBusy))
                .take(DRAIN)
                .blockFirst();
    }

    @PreDestroy
    void close() {
        thread.dispose();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Below the web server's, so that delivery outlasts the last request. */
    @Override
    public int getPhase() {
        return 0;
    }

    private boolean mayDeliver() {
        return running && leadership.holds(JOB);
    }

    private void repeat(Supplier<Mono<Void>> task) {
        loops.add(Mono.defer(() -> mayDeliver() ? task.get() : Mono.empty())
                .onErrorResume(failure -> {
                    log.warn("The outbox could not be read: {}", FailureReports.describe(failure));
                    return Mono.empty();
                })
                .then(Mono.delay(POLL))
                .repeat()
                .subscribe());
    }
}
