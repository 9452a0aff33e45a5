package dev.memgate.store.supermemory;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * The breakers and bulkheads for one upstream's reads, or for its writes. A team's requests can make an upstream slow or
 * make it fail, so each team has a breaker and a bulkhead of its own.
 *
 * <p>The upstream's breaker, which the metrics show, counts only failures that look general. Even when it is open, it
 * refuses only teams whose own last call failed, and a call of another team that succeeds closes it.
 */
@RequiredArgsConstructor
final class UpstreamGate {

    /** How long a team's last call says anything about the upstream. */
    private static final long RECENT_NANOS = Duration.ofMinutes(1).toNanos();

    private final class TeamGate {
        final CircuitBreaker breaker = CircuitBreaker.of("team", shared.getCircuitBreakerConfig());

        /** One team's burst against a slow upstream must leave room for the others. */
        final Bulkhead bulkhead = Bulkhead.of(
                "team", UpstreamBreakers.atMost(all.getBulkheadConfig().getMaxConcurrentCalls() * 3 / 4));

        volatile long endedAt = System.nanoTime() - RECENT_NANOS;
        volatile boolean failed;

        void ended(boolean inFailure) {
            failed = inFailure;
            endedAt = System.nanoTime();
        }

        boolean isRecent() {
            return System.nanoTime() - endedAt < RECENT_NANOS;
        }
    }

    private final CircuitBreaker shared;
    private final Bulkhead all;
    private final Map<UUID, TeamGate> teams = new ConcurrentHashMap<>();
    private volatile long servedAt = System.nanoTime();

    /** One call's way through. It must be ended exactly once. */
    @RequiredArgsConstructor
    final class Permit {

        private final TeamGate team;
        private final boolean holdsShared;
        private final boolean passesOpenBreaker;
        private final long start = System.nanoTime();

        /** Null stands for success. */
        void end(@Nullable Throwable failure) {
            all.onComplete();
            team.bulkhead.onComplete();
            if (failure == null) {
                succeeded();
            } else {
                failed(failure);
            }
        }

        private void succeeded() {
            team.ended(false);
            servedAt = team.endedAt;
            if (passesOpenBreaker) {
                shared.transitionToClosedState();
            }
            long nanos = System.nanoTime() - start;
            shared.onSuccess(nanos, TimeUnit.NANOSECONDS);
            team.breaker.onSuccess(nanos, TimeUnit.NANOSECONDS);
        }

        /** The breakers themselves ignore whatever is not an outage. */
        private void failed(Throwable failure) {
            long nanos = System.nanoTime() - start;
            if (failure instanceof UpstreamOutage) {
                team.ended(true);
            }
            if (!(failure instanceof UpstreamOutage) || looksGeneral(team)) {
                shared.onError(nanos, TimeUnit.NANOSECONDS, failure);
            } else if (holdsShared) {
                shared.releasePermission();
            }
            team.breaker.onError(nanos, TimeUnit.NANOSECONDS, failure);
        }
    }

    /** Throws {@link CallNotPermittedException} or {@link BulkheadFullException}, and then holds nothing. */
    Permit enter(UUID teamId) {
        TeamGate team = teams.computeIfAbsent(teamId, id -> new TeamGate());
        team.breaker.acquirePermission();
        boolean needsShared = team.failed && team.isRecent();
        if (needsShared && !shared.tryAcquirePermission()) {
            team.breaker.releasePermission();
            throw CallNotPermittedException.createCallNotPermittedException(shared);
        }
        var permit = new Permit(team, needsShared, !needsShared && shared.getState() != CircuitBreaker.State.CLOSED);
        if (!takeRoom(team)) {
            BulkheadFullException full = BulkheadFullException.createBulkheadFullException(all);
            permit.failed(full);
            throw full;
        }
        return permit;
    }

    private boolean takeRoom(TeamGate team) {
        if (!team.bulkhead.tryAcquirePermission()) {
            return false;
        }
        boolean room = all.tryAcquirePermission();
        if (!room) {
            team.bulkhead.releasePermission();
        }
        return room;
    }

    /** Whether another team has failed too since the last success, or there is no other team to compare with. */
    private boolean looksGeneral(TeamGate failing) {
        List<TeamGate> others = teams.values().stream()
                .filter(team -> !team.equals(failing) && team.isRecent())
                .toList();
        return others.isEmpty() || others.stream().anyMatch(team -> team.failed && team.endedAt - servedAt > 0);
    }
}
