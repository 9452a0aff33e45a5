package dev.memgate.identity.connect;

import dev.memgate.database.SqlColumns;
import dev.memgate.identity.Credentials;
import dev.memgate.identity.IdentityError;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Membership;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Device requests that are under way. No token is stored here: it is made when the device collects it. */
@Component
@RequiredArgsConstructor
class DeviceGrants {

    static final Duration LIFETIME = Duration.ofMinutes(10);
    static final Duration INTERVAL = Duration.ofSeconds(5);

    private static final int MAX_GUESSES = 10;
    private static final Duration GUESS_WINDOW = Duration.ofMinutes(15);
    private static final String PENDING = "user_code = :code AND state = 'PENDING' AND expires_at > :now";

    private final DatabaseClient database;
    private final Clock clock;

    /** Answers with the user code, drawing again in the rare case that it is taken. */
    Mono<String> begin(String deviceCode, String clientId, String scope, String machine, String address) {
        return database.sql("""
                        INSERT INTO device_grant (hash, user_code, client_id, scope, machine, address, interval_seconds, expires_at)
                        VALUES (:hash, :code, :client, :scope, :machine, :address, :interval, :expires)
                        ON CONFLICT (user_code) DO NOTHING RETURNING user_code""")
                .bind("hash", Credentials.hash(deviceCode))
                .bind("code", UserCodes.generate())
                .bind("client", clientId)
                .bind("scope", scope)
                .bind("machine", machine)
                .bind("address", address)
                .bind("interval", INTERVAL.toSeconds())
                .bind("expires", clock.instant().plus(LIFETIME))
                .mapValue(String.class)
                .one()
                .switchIfEmpty(Mono.defer(() -> begin(deviceCode, clientId, scope, machine, address)));
    }

    /**
     * The pending request with the code that a person typed. The try is counted first and forgiven if it is right, so that
     * guesses sent at once, or to several replicas, cannot slip past the limit. Call it outside any transaction.
     */
    Mono<DeviceGrant> guess(Member person, String typed) {
        var pending = database.sql("SELECT * FROM device_grant WHERE " + PENDING)
                .bind("code", UserCodes.normalise(typed))
                .bind("now", clock.instant());
        var forgive = database.sql("UPDATE device_guess SET guesses = guesses - 1 WHERE member_id = :member");
        return countGuess(person)
                .then(pending.mapProperties(DeviceGrant.class).one())
                .switchIfEmpty(unknownCode())
                .delayUntil(grant -> forgive.bind("member", person.id()).then());
    }

    private Mono<Void> countGuess(Member person) {
        Instant now = clock.instant();
        return database.sql("""
                        INSERT INTO device_guess AS old VALUES (:member, 1, :expires) ON CONFLICT (member_id) DO UPDATE
                        SET guesses = CASE WHEN old.expires_at > :now THEN old.guesses + 1 ELSE 1 END,
                            expires_at = CASE WHEN old.expires_at > :now THEN old.expires_at ELSE :expires END
                        RETURNING guesses, expires_at""")
                .bind("member", person.id())
                .bind("now", now)
                .bind("expires", now.plus(GUESS_WINDOW))
                .map(row -> Map.entry(SqlColumns.integer(row, "guesses"), SqlColumns.instant(row, "expires_at")))
                .one()
                .filter(window -> window.getKey() > MAX_GUESSES)
                .flatMap(window -> Mono.error(Problem.retryLater(
                        CallError.RATE_LIMITED,
                        "You have typed too many wrong codes.",
                        Duration.between(now, window.getValue()))));
    }

    Mono<Void> approve(DeviceGrant grant, Membership holder, String machine) {
        var update = database.sql("""
                UPDATE device_grant SET state = 'APPROVED', member_id = :member, team_id = :team, machine = :machine
                WHERE\s""" + PENDING);
        var values =
                Map.of("member", holder.member().id(), "team", holder.team().id(), "machine", machine);
        return decide(grant, update.bindValues(values));
    }

    Mono<Void> deny(DeviceGrant grant) {
        return decide(grant, database.sql("UPDATE device_grant SET state = 'DENIED' WHERE " + PENDING));
    }

    private Mono<Void> decide(DeviceGrant grant, DatabaseClient.GenericExecuteSpec update) {
        return update.bind("code", grant.userCode())
                .bind("now", clock.instant())
                .fetch()
                .rowsUpdated()
                .filter(rows -> rows > 0)
                .switchIfEmpty(unknownCode())
                .then();
    }

    /** The request, locked until the transaction ends so that it is collected only once. */
    Mono<DeviceGrant> lock(String deviceCode) {
        return database.sql("SELECT * FROM device_grant WHERE hash = :hash FOR UPDATE")
                .bind("hash", Credentials.hash(deviceCode))
                .mapProperties(DeviceGrant.class)
                .one();
    }

    Mono<Void> notePoll(DeviceGrant grant, Duration interval) {
        return database.sql(
                        "UPDATE device_grant SET polled_at = :now, interval_seconds = :interval WHERE user_code = :code")
                .bind("now", clock.instant())
                .bind("interval", interval.toSeconds())
                .bind("code", grant.userCode())
                .then();
    }

    Mono<Void> delete(DeviceGrant grant) {
        return database.sql("DELETE FROM device_grant WHERE user_code = :code")
                .bind("code", grant.userCode())
                .then();
    }

    private static <T> Mono<T> unknownCode() {
        return Mono.error(Problem.of(IdentityError.DEVICE_CODE_UNKNOWN, "That code is wrong, used or expired."));
    }
}
