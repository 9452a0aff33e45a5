package dev.memgate.report;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** How far back a chart reaches, and in which steps. */
public enum ChartRange {
    HOUR(Duration.ofMinutes(1), 60),
    DAY(Duration.ofMinutes(30), 48),
    WEEK(Duration.ofHours(4), 42),
    MONTH(Duration.ofDays(1), 30);

    private final int stepSeconds;
    private final int steps;

    ChartRange(Duration step, int steps) {
        this.stepSeconds = (int) step.toSeconds();
        this.steps = steps;
    }

    public int stepSeconds() {
        return stepSeconds;
    }

    /** The start of each step, oldest first. The last is still running. */
    List<Instant> starts(Instant now) {
        long last = now.getEpochSecond() / stepSeconds;
        return IntStream.range(0, steps)
                .mapToObj(step -> Instant.ofEpochSecond((last - steps + 1 + step) * stepSeconds))
                .toList();
    }
}
