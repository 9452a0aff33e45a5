package dev.memgate.outbox;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that double, with jitter so that changes which failed together do not return together. */
final class RetryBackoff {

    private static final long FIRST_MILLIS = 200;
    private static final int MAX_DOUBLINGS = 20;

    private RetryBackoff() {}

    static Duration after(int failures, Duration longest) {
        long ceiling = Math.min(longest.toMillis(), FIRST_MILLIS << Math.min(failures, MAX_DOUBLINGS));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
    }
}
