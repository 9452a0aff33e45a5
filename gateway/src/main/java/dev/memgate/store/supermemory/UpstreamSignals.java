package dev.memgate.store.supermemory;

import dev.memgate.http.FailureReports;
import dev.memgate.limit.BudgetLane;
import dev.memgate.limit.UpstreamBudget;
import dev.memgate.memory.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/** What operators see of one upstream: metrics, and log lines that repeat at most once a minute. */
@Slf4j
final class UpstreamSignals {

    private static final Duration QUIET = Duration.ofMinutes(1);
    private static final Duration[] BUCKETS = LongStream.of(100, 250, 500, 1_000, 2_000, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    /** Trouble that only the operator can fix. */
    @RequiredArgsConstructor
    enum Alert {
        KEY_REJECTED("Supermemory rejected the gateway's own key.", "Replace the key and restart the gateway."),
        CREDITS_SPENT("The organisation's Supermemory credits are spent.", "Add credits in the Supermemory console."),
        FORBIDDEN(
                "Supermemory does not allow the gateway's own key to do this.",
                "Check that the key is neither scoped nor read-only, and that the plan covers the call."),
        RATE_LIMITED(
                "Supermemory has asked the gateway to slow down.",
                "Lower the upstream's REQUESTS_PER_MINUTE, or find what else is using the key.");

        final String symptom;
        private final String remedy;
    }

    private record Ending(String operation, String outcome) {}

    private final Map<Ending, Timer> timers = new ConcurrentHashMap<>();
    private final String upstream;
    private final MeterRegistry meters;
    private final Clock clock;
    private final RecentFailures recent;
    private final Map<String, Instant> lastLogged = new HashMap<>();

    UpstreamSignals(String upstream, UpstreamBudget budget, MeterRegistry meters, Clock clock) {
        this.upstream = upstream;
        this.meters = meters;
        this.clock = clock;
        recent = new RecentFailures(upstream, meters, clock);
        // Registered at zero, or Prometheus would see no increase the first time.
        Arrays.stream(Alert.values()).forEach(alert -> counter(alert).increment(0));
        Gauge.builder("memgate.upstream.budget.limit", budget::perMinute)
                .tag("upstream", upstream)
                .register(meters);
        for (BudgetLane lane : BudgetLane.values()) {
            Gauge.builder("memgate.upstream.budget.used", () -> budget.used(lane))
                    .tags("upstream", upstream, "lane", label(lane))
                    .register(meters);
        }
    }

    void raise(Alert alert) {
        counter(alert).increment();
        if (isDue(alert.name())) {
            log.atError()
                    .addKeyValue("alert", label(alert))
                    .addKeyValue("upstream", upstream)
                    .log("Alert {} for upstream {}: {} {}", label(alert), upstream, alert.symptom, alert.remedy);
        }
    }

    /** The kind of exception is what tells a wrong host name from a bad certificate or a timeout. */
    void unreachable(Throwable failure) {
        if (isDue(failure.getClass().getName())) {
            log.warn("A call to upstream {} got no answer: {}", upstream, FailureReports.describe(failure));
        }
    }

    void misaddressed(String operation) {
        recent.ended(operation, RecentFailures.WRONG_URL);
    }

    void heldBack(BudgetLane lane, String reason) {
        meters.counter("memgate.upstream.held.back", "upstream", upstream, "lane", label(lane), "reason", reason)
                .increment();
    }

    Timer.Sample start() {
        return Timer.start(meters);
    }

    void finished(Timer.Sample started, String operation, @Nullable Throwable failure) {
        String outcome = outcome(failure);
        recent.ended(operation, outcome);
        started.stop(timers.computeIfAbsent(new Ending(operation, outcome), this::timer));
    }

    private Timer timer(Ending ending) {
        return Timer.builder("memgate.upstream.calls")
                .tags("upstream", upstream, "operation", ending.operation(), "outcome", ending.outcome())
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
    }

    private static String outcome(@Nullable Throwable failure) {
        if (failure instanceof UpstreamOutage outage) {
            return label(outage.kind());
        }
        if (failure instanceof Problem problem) {
            return problem.error().code().replace("upstream_", "");
        }
        return failure == null ? "ok" : "internal";
    }

    private Counter counter(Alert alert) {
        return meters.counter("memgate.upstream.alerts", "upstream", upstream, "alert", label(alert));
    }

    private synchronized boolean isDue(String topic) {
        Instant now = clock.instant();
        Instant last = lastLogged.get(topic);
        if (last != null && now.isBefore(last.plus(QUIET))) {
            return false;
        }
        lastLogged.put(topic, now);
        return true;
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
