package dev.memgate.store.supermemory;

import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.micrometer.tagged.TaggedBulkheadMetrics;
import io.github.resilience4j.micrometer.tagged.TaggedCircuitBreakerMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import lombok.extern.slf4j.Slf4j;

/** Makes the circuit breakers and bulkheads. Only an {@link UpstreamOutage} counts against a breaker. */
@Slf4j
final class UpstreamBreakers {

    static final int MAX_WRITES = 64;

    private static final int TRIAL_CALLS = 3;
    private static final int LEAST_READS = 256;
    private static final int MOST_READS = 4096;

    private final CircuitBreakerRegistry breakers;
    private final BulkheadRegistry bulkheads = BulkheadRegistry.ofDefaults();

    UpstreamBreakers(BreakerSettings settings, MeterRegistry meters) {
        breakers = CircuitBreakerRegistry.of(CircuitBreakerConfig.custom()
                .slidingWindowSize(settings.window())
                .minimumNumberOfCalls(settings.window() / 2)
                .failureRateThreshold(50)
                .waitDurationInOpenState(settings.openFor())
                .automaticTransitionFromOpenToHalfOpenEnabled(true)
                .permittedNumberOfCallsInHalfOpenState(TRIAL_CALLS)
                .ignoreException(failure -> !(failure instanceof UpstreamOutage))
                .writableStackTraceEnabled(false)
                .build());
        TaggedCircuitBreakerMetrics.ofCircuitBreakerRegistry(breakers).bindTo(meters);
        TaggedBulkheadMetrics.ofBulkheadRegistry(bulkheads).bindTo(meters);
    }

    /** Half of a minute's budget may be in flight, so a larger key needs no second setting. */
    static int maxReads(UpstreamEndpoint endpoint) {
        return Math.max(LEAST_READS, Math.min(MOST_READS, endpoint.requestsPerMinute() / 2));
    }

    UpstreamGate forReads(UpstreamEndpoint endpoint) {
        return gate(endpoint.name() + ".reads", maxReads(endpoint));
    }

    UpstreamGate forWrites(String upstream) {
        return gate(upstream + ".writes", MAX_WRITES);
    }

    private UpstreamGate gate(String name, int maxCalls) {
        CircuitBreaker breaker = breakers.circuitBreaker(name);
        breaker.getEventPublisher().onStateTransition(event -> {
            CircuitBreaker.State state = event.getStateTransition().getToState();
            log.info("The breaker {} is now {}", name, state);
        });
        return new UpstreamGate(breaker, bulkheads.bulkhead(name, atMost(maxCalls)));
    }

    static BulkheadConfig atMost(int calls) {
        return BulkheadConfig.custom()
                .maxConcurrentCalls(calls)
                .maxWaitDuration(Duration.ZERO)
                .writableStackTraceEnabled(false)
                .build();
    }
}
