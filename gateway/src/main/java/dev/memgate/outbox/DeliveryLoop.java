package dev.memgate.outbox;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobElection;
import dev.memgate.jobs.JobOwner;
import dev.memgate.jobs.JobScheduler;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Runs delivery and receipt checks, in the one process that holds the outbox's lock. */
@Component
@RequiredArgsConstructor
class DeliveryLoop implements JobOwner, SmartLifecycle {

    private static final String JOB = "outbox";

    /** How often to look for work that nothing announces: retries that fall due, and writes whose hint was lost. */
    private static final Duration POLL = Duration.ofMillis(500);

    private static final Duration DRAIN = Duration.ofSeconds(5);

    private final OutboxQueue queue;
    private final BatchDelivery delivery;
    private final ReceiptChecks checks;
    private final Pools pools;
    private final JobElection election;
    private final ChangeFeed changes;
    private final OutboxSettings settings;
    private final Scheduler thread = Schedulers.newSingle("outbox", true);
    private final Map<String, DeliveryLanes> byStore = new HashMap<>();

    private volatile boolean running;

    /** Tells whichever replica delivers that the side has new changes. */
    void announce(PoolSide side) {
        if (mayDeliver()) {
            wake(side);
        } else {
            changes.hint(ChangeTopic.OUTBOX, side.id());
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
        changes.listen(ChangeTopic.OUTBOX, sideId -> {
            if (mayDeliver()) {
                // The poll makes up for a failure.
                pools.find(sideId).onErrorComplete().subscribe(this::wake);
            }
        });
    }

    @Override
    public List<Job> jobs() {
        return Stream.of(
                        Job.every(POLL, "find queued writes", this::poll),
                        Job.every(POLL, "check on delivered writes", checks::checkDue))
                .map(job -> job.onReplicaElectedFor(JOB).firstAfter(Duration.ZERO))
                .toList();
    }

    private Mono<Void> poll() {
        return queue.sidesWithWork()
                .collectList()
                .flatMapIterable(ids -> ids)
                .concatMap(pools::find)
                .doOnNext(this::wake)
                .then();
    }

    /** Lets calls in flight finish. Those that do not are made again after the restart, which is harmless. */
    @Override
    public void stop() {
        running = false;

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

    /** It stops after the web server, so that delivery outlasts the last request, and before the last audit seal. */
    @Override
    public int getPhase() {
        return JobScheduler.PHASE + 1;
    }

    private boolean mayDeliver() {
        return running && election.holds(JOB);
    }
}
