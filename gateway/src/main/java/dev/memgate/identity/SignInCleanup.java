package dev.memgate.identity;

import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Deletes what sign-in has left behind. Expiry never depends on it: every read checks the time itself. */
@Component
@RequiredArgsConstructor
class SignInCleanup implements JobOwner {

    private static final List<String> SWEEPS = List.of(
            "DELETE FROM sign_in_attempt WHERE expires_at < :before",
            "DELETE FROM invitation WHERE expires_at < :before",
            "DELETE FROM device_grant WHERE expires_at < :before",
            "DELETE FROM spent_job_token WHERE expires_at < :before",
            "DELETE FROM oauth_code WHERE expires_at < :before",
            "DELETE FROM device_guess WHERE expires_at < :before");
    /** A device that polls a little late is told that its code expired, not that it never existed. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    /** Only a replica of the release before the change feed reads this table. It needs a new row to notice a sweep. */
    private static final String SWEEP_ACCESS_CHANGES =
            "WITH swept AS (DELETE FROM access_change) INSERT INTO access_change DEFAULT VALUES";

    private final DatabaseClient database;
    private final BrowserSessions sessions;

    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofMinutes(5), "sweep expired sign-ins", this::sweep));
    }

    Mono<Void> sweep() {
        Instant before = clock.instant().minus(GRACE);
        return Flux.fromIterable(SWEEPS)
                .concatMap(sweep -> database.sql(sweep).bind("before", before).then())
                .then(Mono.defer(sessions::sweep))
                .then(database.sql(SWEEP_ACCESS_CHANGES).then());
    }
}
