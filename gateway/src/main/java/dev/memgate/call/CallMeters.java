package dev.memgate.call;

import dev.memgate.identity.Caller;
import dev.memgate.memory.ErrorCode;
import dev.memgate.report.CallTally;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;

/** Counts and times calls. Every label is a team's name, a route's action or an error code, so all are bounded. */
@Component
@RequiredArgsConstructor
class CallMeters {

    private static final Duration[] BUCKETS = Stream.of(1, 5, 10, 25, 50, 100, 250, 500, 1000, 2000, 3000)
            .map(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record Labels(String team, String route, String outcome) {}

    private record Meters(Counter calls, Timer latency, Timer overhead) {}

    private final MeterRegistry registry;
    private final CallTally tally;
    private final Map<Labels, Meters> known = new ConcurrentHashMap<>();

    void record(IncomingCall incoming, String outcome, int status, long startNanos, AuditDraft draft) {
        long nanos = System.nanoTime() - startNanos;
        Meters meters = known.computeIfAbsent(
                new Labels(incoming.caller().teamName(), incoming.action(), outcome), this::register);
        meters.calls().increment();
        meters.latency().record(nanos, TimeUnit.NANOSECONDS);
        meters.overhead().record(Math.max(0, nanos - draft.storeNanos()), TimeUnit.NANOSECONDS);
        tally.count(draft.finished(incoming.caller(), status, nanos));
    }

    /** It is not timed, since a flood of such refusals would make the gateway look quick. */
    void countUnread(Caller caller, String action, ErrorCode error) {
        known.computeIfAbsent(new Labels(caller.teamName(), action, error.code()), this::register)
                .calls()
                .increment();
        tally.countFailure(caller.teamId());
    }

    private Meters register(Labels labels) {
        return new Meters(
                registry.counter(
                        "memgate.calls", "team", labels.team(), "route", labels.route(), "outcome", labels.outcome()),
                timer("memgate.call.latency", labels),
                timer("memgate.call.overhead", labels));
    }

    private Timer timer(String name, Labels labels) {
        return Timer.builder(name)
                .tags("team", labels.team(), "route", labels.route())
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
