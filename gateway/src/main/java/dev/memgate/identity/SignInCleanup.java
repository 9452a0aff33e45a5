package dev.memgate.identity;

import dev.memgate.http.FailureReports;
import dev.memgate.team.Leases;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Deletes what sign-in has left behind. Expiry never depends on it: every read checks the time itself. */
@Component
@EnableScheduling
@RequiredArgsConstructor
class SignInCleanup {

    private static final Logger log = LoggerFactory.getLogger(SignInCleanup.class);
    private static final List<String> TABLES = List.of("sign_in_attempt", "invitation", "device_grant", "device_guess");
    /** A device that polls a little late is told that its code expired, not that it never existed. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    private final DatabaseClient database;
    private final BrowserSessions sessions;
    private final Leases leases;
    private final Clock clock;

    @Scheduled(initialDelay = 5, fixedDelay = 5, timeUnit = TimeUnit.MINUTES)
    Mono<Void> sweep() {
        return Flux.fromIterable(TABLES)
                .concatMap(table -> database.sql("DELETE FROM " + table + " WHERE expires_at < :before")
                        .bind("before", clock.instant().minus(GRACE))
                        .then())
                .then(Mono.defer(sessions::sweep))
                .then(leases.sweep())
                .doOnError(failure -> log.warn("Expired sign-ins not swept yet: {}", FailureReports.describe(failure)))
                .onErrorComplete();
    }
}
