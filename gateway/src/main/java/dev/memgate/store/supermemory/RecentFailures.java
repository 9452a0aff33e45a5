package dev.memgate.store.supermemory;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Why an upstream's latest calls failed. A breaker needs many calls for a verdict and ignores a rejected key, so it cannot
 * say that. Each operation is judged by its last call, since spent credits refuse writes while reads go on.
 */
final class RecentFailures {
    static final String WRONG_URL = "wrong_url";

    /** An answer to any call shows that these have ended. */
    private static final Set<String> GENERAL = Set.of("key_rejected", "timeout", "connection");

    private static final Set<String> OF_ONE_OPERATION =
            Set.of("credits_spent", "forbidden", "server_error", "unreadable", WRONG_URL);
    private static final Duration RECENT = Duration.ofMinutes(15);

    private record Failure(String cause, Instant at) {}

    private final Map<String, Failure> byOperation = new ConcurrentHashMap<>();
    private final Clock clock;

    RecentFailures(String upstream, MeterRegistry meters, Clock clock) {
        this.clock = clock;
        Stream.concat(GENERAL.stream(), OF_ONE_OPERATION.stream())
                .forEach(cause -> Gauge.builder("memgate.upstream.failing", () -> has(cause) ? 1 : 0)
                        .tags("upstream", upstream, "cause", cause)
                        .register(meters));
    }

    /** An outcome that is the caller's own doing, such as a refused document, changes nothing. */
    void ended(String operation, String outcome) {
        if (outcome.equals("ok")) {
            byOperation.remove(operation);
            byOperation.values().removeIf(failure -> GENERAL.contains(failure.cause()));
        } else if (GENERAL.contains(outcome) || OF_ONE_OPERATION.contains(outcome)) {
            byOperation.put(operation, new Failure(outcome, clock.instant()));
        }
    }

    private boolean has(String cause) {
        Instant since = clock.instant().minus(RECENT);
        return byOperation.values().stream()
                .anyMatch(
                        failure -> failure.cause().equals(cause) && failure.at().isAfter(since));
    }
}
