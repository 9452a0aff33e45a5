package dev.memgate.report;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;

/** How far back a chart reaches, and in which steps. */
@RequiredArgsConstructor
public enum ChartRange {
    HOUR(Duration.ofMinutes(1), 60),
    DAY(Duration.ofMinutes(30), 48),
    WEEK(Duration.ofHours(4), 42),
    MONTH(Duration.ofDays(1), 30);

    private final Duration step;
    private final int steps;

    public int stepSeconds() {
        return (int) step.toSeconds();
    }

    /** The start of each step, oldest first. The last is still running. */
    List<Instant> starts(Instant now) {
        Instant last = now.truncatedTo(ChronoUnit.SECONDS).minusSeconds(now.getEpochSecond() % stepSeconds());
        Instant first = last.minus(step.multipliedBy(steps - 1L));
        return Stream.iterate(first, start -> start.plus(step)).limit(steps).toList();
    }
}
