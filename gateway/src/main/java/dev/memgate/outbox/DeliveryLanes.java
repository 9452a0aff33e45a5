package dev.memgate.outbox;

import static java.util.Objects.requireNonNull;

import dev.memgate.http.FailureReports;
import dev.memgate.memory.CallError;
import dev.memgate.memory.ErrorCode;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import reactor.core.scheduler.Scheduler;

/**
 * Takes turns among the sides of one store that have changes waiting. A side has one call in flight at most, which
 * keeps its changes in order, and teams take turns whatever their number of sides. Confined to one thread.
 */
@Slf4j
@RequiredArgsConstructor
final class DeliveryLanes {

    /** With this many calls in flight, only a team that has none may start one, so that slow teams hold up no other. */
    private static final int CALLS_FOR_ANY_TEAM = 6;

    private static final int CALLS_AT_ONCE = 12;
    private static final int MAX_BATCH = 100;
    private static final int BATCH_GROWTH = 8;
    private static final Duration LONGEST_REST = Duration.ofSeconds(5);

    /** Above this rate, changes wait and gather into batches. Those cost far less, which leaves the processor to recall. */
    private static final int CALLS_PER_SECOND = 50;

    @RequiredArgsConstructor
    private static final class Lane {
        final PoolSide side;
        /** Shrinks while calls fail, until a change that always makes the store fail travels alone. */
        int batchSize = MAX_BATCH;

        int failures;

        /** How long it has found nothing due since its last failure. */
        Duration idle = Duration.ZERO;

        boolean wokenMeanwhile;
    }

    private final BatchDelivery delivery;
    private final Scheduler thread;
    private final BooleanSupplier mayDeliver;
    private final Duration longestBackoff;
    private final Map<Long, Lane> open = new HashMap<>();
    private final Map<UUID, Deque<Lane>> readyByTeam = new LinkedHashMap<>();

    /** The team of each call in flight. */
    private final List<UUID> inFlight = new ArrayList<>();

    private final Bucket pace = Bucket.builder()
            .withNanosecondPrecision()
            .addLimit(limit -> limit.capacity(CALLS_PER_SECOND).refillGreedy(CALLS_PER_SECOND, Duration.ofSeconds(1)))
            .build();
    private int holds;

    void offer(PoolSide side) {
        Lane lane = open.get(side.id());
        if (lane == null) {
            lane = new Lane(side);
            open.put(side.id(), lane);
            ready(lane);
        } else {
            lane.wokenMeanwhile = true;
            dispatch();
        }
    }

    boolean isBusy() {
        return !inFlight.isEmpty();
    }

    private void ready(Lane lane) {
        readyByTeam
                .computeIfAbsent(lane.side.teamId(), team -> new ArrayDeque<>())
                .add(lane);
        dispatch();
    }

    private void dispatch() {
        while (holds == 0 && inFlight.size() < CALLS_AT_ONCE && mayDeliver.getAsBoolean()) {
            UUID team = readyByTeam.keySet().stream()
                    .filter(next -> inFlight.size() < CALLS_FOR_ANY_TEAM || !inFlight.contains(next))
                    .findFirst()
                    .orElse(null);
            if (team == null) {
                return;
            }
            Deque<Lane> lanes = requireNonNull(readyByTeam.remove(team));
            Lane lane = lanes.remove();
            if (!lanes.isEmpty()) {
                readyByTeam.put(team, lanes);
            }
            inFlight.add(team);
            lane.wokenMeanwhile = false;
            delivery.deliver(lane.side, lane.batchSize)
                    .publishOn(thread)
                    .subscribe(worked -> succeeded(lane, worked), failure -> failed(lane, failure));
        }
    }

    private void succeeded(Lane lane, boolean worked) {
        inFlight.remove(lane.side.teamId());
        if (worked) {
            long tooSoon = pace.consumeIgnoringRateLimits(1);
            if (tooSoon > 0) {
                hold(Duration.ofNanos(tooSoon));
            }
            lane.failures = 0;
            lane.batchSize = Math.min(MAX_BATCH, lane.batchSize * BATCH_GROWTH);
        }
        if (worked || lane.wokenMeanwhile) {
            ready(lane);
        } else if (lane.failures > 0 && lane.idle.compareTo(longestBackoff) <= 0) {
            // What failed is not due yet. The lane stays, so that it remembers its batch size when that comes back.
            Duration pause =
                    RetryBackoff.after(0, longestRest()).plus(longestRest().dividedBy(10));
            lane.idle = lane.idle.plus(pause);
            rest(lane, pause);
        } else {
            open.remove(lane.side.id());
            dispatch();
        }
    }

    private void failed(Lane lane, Throwable failure) {
        inFlight.remove(lane.side.teamId());
        ErrorCode error = failure instanceof Problem problem ? problem.error() : CallError.INTERNAL;
        if (failure instanceof Problem problem
                && problem.retryAfter() != null
                && error == CallError.UPSTREAM_BUDGET_SPENT) {
            rest(lane, problem.retryAfter().plus(RetryBackoff.after(0, longestRest())));
            return;
        }
        if (lane.failures == 0) {
            log.warn(
                    "Delivery to store {} failed and will be tried again: {}",
                    lane.side.store(),
                    FailureReports.describe(failure));
        }
        if (error == CallError.UPSTREAM_KEY_REJECTED || error == CallError.UPSTREAM_CREDITS_SPENT) {
            // Every side would get the same answer.
            hold(longestRest());
        }
        lane.idle = Duration.ZERO;
        lane.batchSize = Math.max(1, lane.batchSize / 2);
        rest(lane, RetryBackoff.after(lane.failures++, longestRest()));
    }

    private Duration longestRest() {
        return Collections.min(List.of(LONGEST_REST, longestBackoff));
    }

    /** Makes all sides wait. */
    private void hold(Duration time) {
        holds++;
        later(time, () -> {
            holds--;
            dispatch();
        });
    }

    private void rest(Lane lane, Duration time) {
        later(time, () -> ready(lane));
        dispatch();
    }

    private void later(Duration time, Runnable task) {
        thread.schedule(task, time.toMillis(), TimeUnit.MILLISECONDS);
    }
}
