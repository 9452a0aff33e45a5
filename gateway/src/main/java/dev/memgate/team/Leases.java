package dev.memgate.team;

import dev.memgate.database.SqlColumns;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Says how long a cached token or policy may be relied on: for three seconds after it was read, or after the database
 * last confirmed that no table behind either had changed. So one query a second serves any number of them.
 */
@Component
@RequiredArgsConstructor
public class Leases {
    /** Bounds the harm of a change that fires no trigger, such as a TRUNCATE. */
    public static final Duration LONGEST = Duration.ofMinutes(1);

    private static final long FRESH_NANOS = Duration.ofSeconds(3).toNanos();
    private static final long CONFIRM_AFTER_NANOS = Duration.ofSeconds(1).toNanos();
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** It never comes back to an earlier value, since only a sweep removes ids, and a sweep adds one. */
    private static final String MARK = """
            SELECT encode(sha256(CAST(coalesce(string_agg(CAST(id AS text), ',' ORDER BY id), '') AS bytea)), 'hex') AS mark
            FROM access_change""";

    /** Times count from before a query starts, so no answer is staler than they say, however slow the query. */
    private record Sighting(String mark, long askedAt) {}

    public final class Lease {
        private final long start = System.nanoTime();
        private final @Nullable Sighting before = latest;

        private Lease() {}

        public boolean holds() {
            long now = System.nanoTime();
            Sighting after = latest;
            if (after == null || now - after.askedAt() > CONFIRM_AFTER_NANOS) {
                confirm();
            }
            return now - start < FRESH_NANOS
                    || (before != null
                            && after != null
                            && after.mark().equals(before.mark())
                            && now - after.askedAt() < FRESH_NANOS
                            && now - start < LONGEST.toNanos());
        }
    }

    private final DatabaseClient database;
    private final AtomicBoolean confirming = new AtomicBoolean();
    private volatile @Nullable Sighting latest;

    /** To be taken before the query whose answer it covers. */
    public Lease take() {
        return new Lease();
    }

    /** Keeps the record of changes short. */
    public Mono<Void> sweep() {
        return database.sql("WITH swept AS (DELETE FROM access_change) INSERT INTO access_change DEFAULT VALUES")
                .then();
    }

    /** A failure needs no handling: leases then run out, and their holders meet it themselves. */
    private void confirm() {
        if (confirming.compareAndSet(false, true)) {
            long askedAt = System.nanoTime();
            database.sql(MARK)
                    .map(row -> SqlColumns.text(row, "mark"))
                    .one()
                    .timeout(PATIENCE)
                    .onErrorComplete()
                    .doFinally(signal -> confirming.set(false))
                    .subscribe(mark -> latest = new Sighting(mark, askedAt));
        }
    }
}
