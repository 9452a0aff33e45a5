package dev.memgate.report;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;

/** Each upstream's breakers and budget, read from this replica's metrics so that the UI and a dashboard agree. */
@Component
@RequiredArgsConstructor
public class UpstreamStates {

    /** The alerts are counted since start-up, and those never raised are left out. {@code failing} says why its latest calls failed. */
    public record Upstream(
            String name,
            String readBreaker,
            String writeBreaker,
            long budgetPerMinute,
            long budgetUsed,
            Map<String, Long> alerts,
            List<String> failing) {
        /** A breaker stays half open until calls come to try it, however well the upstream is. */
        boolean isCutOff() {
            return readBreaker.equals(OPEN) || writeBreaker.equals(OPEN);
        }
    }

    private static final String CLOSED = "closed";
    private static final String OPEN = "open";

    private final MeterRegistry meters;

    public List<Upstream> all() {
        return meters.find("memgate.upstream.budget.limit").gauges().stream()
                .map(limit -> upstream(requireNonNull(limit.getId().getTag("upstream")), (long) limit.value()))
                .sorted(Comparator.comparing(Upstream::name))
                .toList();
    }

    private Upstream upstream(String name, long budget) {
        double used = meters.find("memgate.upstream.budget.used").tag("upstream", name).gauges().stream()
                .mapToDouble(Gauge::value)
                .sum();
        Map<String, Long> alerts = new TreeMap<>();
        meters.find("memgate.upstream.alerts").tag("upstream", name).counters().stream()
                .filter(alert -> alert.count() > 0)
                .forEach(alert -> alerts.put(requireNonNull(alert.getId().getTag("alert")), (long) alert.count()));
        List<String> failing = meters.find("memgate.upstream.failing").tag("upstream", name).gauges().stream()
                .filter(cause -> cause.value() > 0)
                .map(cause -> requireNonNull(cause.getId().getTag("cause")))
                .sorted()
                .toList();
        return new Upstream(
                name, breaker(name + ".reads"), breaker(name + ".writes"), budget, (long) used, alerts, failing);
    }

    private String breaker(String name) {
        return meters.find("resilience4j.circuitbreaker.state").tag("name", name).gauges().stream()
                .filter(state -> state.value() > 0)
                .map(state -> requireNonNull(state.getId().getTag("state")))
                .findFirst()
                .orElse(CLOSED);
    }
}
