package dev.memgate.store.supermemory;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.reactor.bulkhead.operator.BulkheadOperator;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
import reactor.core.publisher.Mono;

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

    <T> Mono<T> pass(UUID teamId, Mono<T> call) {
        TeamGate team = teams.computeIfAbsent(teamId, id -> new TeamGate());
        // These operators take their permits on subscription.
        Mono<T> bounded = call.transform(BulkheadOperator.of(all)).transform(BulkheadOperator.of(team.bulkhead));
        return Mono.defer(() -> judged(team, bounded)).transform(CircuitBreakerOperator.of(team.breaker));
    }

    /** The call is never cancelled, so it always reports how it ended. */
    private <T> Mono<T> judged(TeamGate team, Mono<T> call) {
        boolean needsPermit = team.failed && team.isRecent();
        if (needsPermit) {
            shared.acquirePermission();
        }
        boolean passesOpenBreaker = !needsPermit && shared.getState() != CircuitBreaker.State.CLOSED;
        long start = System.nanoTime();
        return call.doOnSuccess(answer -> {
                    team.ended(false);
                    servedAt = team.endedAt;
                    if (passesOpenBreaker) {
                        shared.transitionToClosedState();
                    }
                    shared.onSuccess(System.nanoTime() - start, TimeUnit.NANOSECONDS);
                })
                .doOnError(failure -> {
                    if (failure instanceof UpstreamOutage) {
                        team.ended(true);
                    }
                    if (!(failure instanceof UpstreamOutage) || looksGeneral(team)) {
                        // The breaker itself ignores whatever is not an outage.
                        shared.onError(System.nanoTime() - start, TimeUnit.NANOSECONDS, failure);
                    } else if (needsPermit) {
                        shared.releasePermission();
                    }
                });
    }

    /** Whether another team has failed too since the last success, or there is no other team to compare with. */
    private boolean looksGeneral(TeamGate failing) {
        List<TeamGate> others = teams.values().stream()
                .filter(team -> !team.equals(failing) && team.isRecent())
                .toList();
        return others.isEmpty() || others.stream().anyMatch(team -> team.failed && team.endedAt - servedAt > 0);
    }
}
