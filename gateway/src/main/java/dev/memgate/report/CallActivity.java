package dev.memgate.report;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls of one stretch of time. The percentiles are estimated from a histogram, and null with no recalls. */
public record CallActivity(
        Instant start,
        long recalls,
        long captures,
        long refusals,
        long failures,
        @Nullable Double recallMillisP50,
        @Nullable Double recallMillisP95,
        long upstreamReads,
        long upstreamReadsSaved) {

    static final String CAPTURES = "captures";
    static final String REFUSALS = "refusals";
    static final String FAILURES = "failures";
    static final String UPSTREAM_READS = "upstream_reads";
    static final String UPSTREAM_READS_SAVED = "upstream_reads_saved";

    private static final int[] MILLIS = {2, 5, 10, 25, 50, 100, 250, 500, 1000, 2000, 3000, 30_000};
    private static final List<String> RECALLS = Arrays.stream(MILLIS)
            .mapToObj(bound -> "recalls_within_" + bound + "ms")
            .toList();

    /** The measure that counts recalls which took about this long. */
    static String recall(long nanos) {
        int bucket = 0;
        while (bucket < MILLIS.length - 1 && nanos > MILLIS[bucket] * 1_000_000L) {
            bucket++;
        }
        return RECALLS.get(bucket);
    }

    static CallActivity of(Instant start, Map<String, Long> counts) {
        long[] recalls = RECALLS.stream()
                .mapToLong(measure -> counts.getOrDefault(measure, 0L))
                .toArray();
        return new CallActivity(
                start,
                Arrays.stream(recalls).sum(),
                counts.getOrDefault(CAPTURES, 0L),
                counts.getOrDefault(REFUSALS, 0L),
                counts.getOrDefault(FAILURES, 0L),
                percentile(recalls, 0.5),
                percentile(recalls, 0.95),
                counts.getOrDefault(UPSTREAM_READS, 0L),
                counts.getOrDefault(UPSTREAM_READS_SAVED, 0L));
    }

    private static @Nullable Double percentile(long[] buckets, double share) {
        double rank = share * (double) Arrays.stream(buckets).sum();
        for (int i = 0; i < buckets.length; i++) {
            double count = (double) buckets[i];
            if (count > 0 && rank <= count) {
                int from = i == 0 ? 0 : MILLIS[i - 1];
                return Math.rint(10 * (from + (MILLIS[i] - from) * rank / count)) / 10;
            }
            rank -= count;
        }
        return null;
    }
}
