package dev.memgate.outbox;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.database.CachedLookups;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.StoreFailure;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Tells a part that always makes its store fail from a store that is failing. The only evidence is other writes of the
 * same operation to the same store, since a store can answer reads and deletes while it takes no text.
 *
 * <p>A part earns a strike when it fails alone and, since its last failure, other writes have mostly succeeded at their
 * first attempt. If they have not, it loses its strikes. With no other writes it earns none, and goes on waiting.
 */
@Component
@RequiredArgsConstructor
class SuspectParts {

    enum Verdict {
        /** Nothing sets this failure apart from an outage. */
        UNKNOWN,
        /** The changes should travel alone from now on, and be tried again soon. */
        SUSPECT,
        /** The part is to blame. */
        GUILTY
    }

    private static final int STRIKES = 3;
    private static final int LEAST_FAILURES = 6;
    private static final int CLEAN_WRITES_PER_DOUBT = 4;
    private static final Duration WORKED_LATELY = Duration.ofMinutes(1);
    private static final Duration SHORT_TRIAL = Duration.ofSeconds(10);

    /** For any failure but status 500, since a timeout or a 503 is seldom the fault of the request. */
    private static final Duration LONG_TRIAL = Duration.ofMinutes(15);

    private record Route(String store, OutboxOperation operation) {}

    /** Counts one route's writes. A clean one succeeded at once; a doubt is a failed first attempt or a successful retry. */
    private record Tally(long clean, long doubts, Instant workedAt) {
        static final Tally NONE = new Tally(0, 0, Instant.EPOCH);
    }

    /** The case against one part: its route's tally when it last failed, its strikes, and the time of the first. */
    private record Trial(Tally tally, int strikes, Instant since) {}

    private final Clock clock;
    private final Map<Route, Tally> tallies = new HashMap<>();
    private final Cache<Long, Trial> trials =
            CachedLookups.newCache().maximumSize(10_000).build();

    synchronized void delivered(PoolSide side, List<QueuedChange> batch) {
        count(side, batch, isFirstAttempt(batch), clock.instant());
    }

    synchronized Verdict failed(PoolSide side, List<QueuedChange> batch, Throwable failure) {
        QueuedChange first = batch.get(0);
        if (!first.operation().carriesText()
                || (failure instanceof Problem problem && problem.error() != CallError.UPSTREAM_UNAVAILABLE)) {
            return Verdict.UNKNOWN;
        }
        if (isFirstAttempt(batch)) {
            count(side, batch, false, null);
            return Verdict.UNKNOWN;
        }
        Tally tally = tallies.getOrDefault(new Route(side.store(), first.operation()), Tally.NONE);
        Duration length = StoreFailure.INTERNAL_ERROR.is(failure) ? SHORT_TRIAL : LONG_TRIAL;
        if (hasPassed(WORKED_LATELY, tally.workedAt())
                || (length.equals(LONG_TRIAL) && !hasPassed(LONG_TRIAL, first.createdAt()))) {
            return Verdict.UNKNOWN;
        }
        return batch.size() == 1 && isGuilty(first, tally, length) ? Verdict.GUILTY : Verdict.SUSPECT;
    }

    private boolean isGuilty(QueuedChange change, Tally tally, Duration length) {
        Trial before = requireNonNullElse(trials.asMap().remove(change.id()), new Trial(tally, 0, clock.instant()));
        long clean = tally.clean() - before.tally().clean();
        long doubts = tally.doubts() - before.tally().doubts();
        int strikes = clean < doubts * CLEAN_WRITES_PER_DOUBT ? 0 : before.strikes() + Long.signum(clean);
        Instant since = before.strikes() == 0 ? clock.instant() : before.since();
        boolean guilty =
                clean > 0 && strikes >= STRIKES && change.attempts() + 1 >= LEAST_FAILURES && hasPassed(length, since);
        if (!guilty) {
            trials.put(change.id(), new Trial(tally, strikes, since));
        }
        return guilty;
    }

    private void count(PoolSide side, List<QueuedChange> batch, boolean clean, @Nullable Instant workedAt) {
        var route = new Route(side.store(), batch.get(0).operation());
        Tally old = tallies.getOrDefault(route, Tally.NONE);
        Instant at = requireNonNullElse(workedAt, old.workedAt());
        tallies.put(route, new Tally(old.clean() + (clean ? 1 : 0), old.doubts() + (clean ? 0 : 1), at));
    }

    private boolean hasPassed(Duration time, Instant since) {
        return clock.instant().isAfter(since.plus(time));
    }

    private static boolean isFirstAttempt(List<QueuedChange> batch) {
        return batch.stream().allMatch(change -> change.attempts() == 0);
    }
}
