package dev.memgate.identity;

import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.team.Leases;
import java.time.Clock;
import java.time.Duration;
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

    private static final List<String> TABLES = List.of("sign_in_attempt", "invitation", "device_grant", "device_guess");
    /** A device that polls a little late is told that its code expired, not that it never existed. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    private final DatabaseClient database;
    private final BrowserSessions sessions;
    private final Leases leases;
    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofMinutes(5), "sweep expired sign-ins", this::sweep));
    }

    Mono<Void> sweep() {
        return Flux.fromIterable(TABLES)
                .concatMap(table -> database.sql("DELETE FROM " + table + " WHERE expires_at < :before")
                        .bind("before", clock.instant().minus(GRACE))
                        .then())
                .then(Mono.defer(sessions::sweep))
                .then(leases.sweep());
    }
}
