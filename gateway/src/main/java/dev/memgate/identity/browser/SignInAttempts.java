package dev.memgate.identity.browser;

import dev.memgate.database.SqlColumns;
import dev.memgate.identity.Credentials;
import dev.memgate.identity.SignInKeys;
import dev.memgate.identity.provider.SignInChallenge;
import java.time.Clock;
import java.time.Duration;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Sign-ins at the identity provider that are under way. Each can be finished once, by the browser that began it. */
@Component
@RequiredArgsConstructor
class SignInAttempts {

    private static final Duration LIFETIME = Duration.ofMinutes(30);

    private final DatabaseClient database;
    private final SignInKeys keys;
    private final StrangerThrottle throttle;
    private final Clock clock;

    record Attempt(SignInChallenge challenge, String next) {}

    Mono<SignInChallenge> begin(String browser, String next) {
        throttle.admitStart();
        String state = Credentials.generate();
        return database.sql("INSERT INTO sign_in_attempt VALUES (:hash, :browser, :next, :expires)")
                .bind("hash", Credentials.hash(state))
                .bind("browser", browser)
                // Sealed, since the path may hold an invitation's code.
                .bind("next", keys.seal(next))
                .bind("expires", clock.instant().plus(LIFETIME))
                .then()
                .thenReturn(new SignInChallenge(state, keys));
    }

    Mono<Attempt> finish(String browser, String state) {
        return database.sql("""
                        DELETE FROM sign_in_attempt WHERE hash = :hash AND browser_hash = :browser AND expires_at > :now
                        RETURNING sealed_next""")
                .bind("hash", Credentials.hash(state))
                .bind("browser", browser)
                .bind("now", clock.instant())
                .map(row -> keys.open(SqlColumns.text(row, "sealed_next")).orElse(SignInEntrance.HOME))
                .one()
                .map(next -> new Attempt(new SignInChallenge(state, keys), next));
    }
}
