package dev.memgate.secret;

import dev.memgate.database.ConnectionCheck;
import dev.memgate.settings.BadSetting;
import java.time.Duration;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** The table that records which secret the data was written with. It holds fingerprints, and never a secret. */
@RequiredArgsConstructor
final class SecretTable {

    /** The connections of a gateway that has just stopped take a moment to end. */
    private static final Retry WHILE_CLOSING =
            Retry.fixedDelay(10, Duration.ofMillis(100)).onRetryExhaustedThrow((retry, last) -> last.failure());

    private final TransactionalOperator transactions;
    private final DatabaseClient database;

    record Recorded(
            String fingerprint,
            List<String> retired,
            @Nullable String lastingKeys) {

        /** The secret, with the keys that earlier ones have left to it. */
        GatewaySecret complete(GatewaySecret secret) {
            return lastingKeys == null ? secret : secret.inheriting(lastingKeys);
        }
    }

    /** Keeps a rotation away while a connection is open, and refuses the connection after one. */
    static ConnectionCheck check(GatewaySecret secret) {
        return new ConnectionCheck(
                "select hold_secret('" + secret.fingerprint() + "')",
                "The secret has been rotated. Restart this gateway with the new " + SecretSettings.VARIABLE);
    }

    Mono<Recorded> read() {
        return select("");
    }

    /** Makes it the database's secret, unless another gateway was quicker. */
    Mono<Recorded> claim(GatewaySecret secret) {
        return database.sql("insert into secret_fingerprint (fingerprint) values (:fingerprint) on conflict do nothing")
                .bind("fingerprint", secret.fingerprint())
                .then()
                .then(read());
    }

    /** Whole or not at all. Of replicas that start together one does it, and the others wait and find it done. */
    Mono<Recorded> rotate(GatewaySecret from, GatewaySecret to, List<Rekeying> parts) {
        var rotation = new Rekeying.Rotation(database, transactions, from, to);
        return database.sql("set local statement_timeout = 0")
                .then()
                .then(select(" for update"))
                .filter(recorded -> recorded.fingerprint().equals(from.fingerprint()))
                .delayUntil(recorded -> excludeGateways(from))
                .delayUntil(recorded -> Flux.fromIterable(parts)
                        .concatMap(part ->
                                Mono.defer(() -> part.apply(rotation)).subscribeOn(Schedulers.boundedElastic())))
                .publishOn(Schedulers.boundedElastic())
                .flatMap(recorded -> replace(recorded.complete(from), to))
                .as(transactions::transactional)
                .then(read());
    }

    private Mono<Void> excludeGateways(GatewaySecret secret) {
        return database.sql("select pg_try_advisory_xact_lock(secret_lock(:fingerprint)) as alone")
                .bind("fingerprint", secret.fingerprint())
                .mapValue(Boolean.class)
                .one()
                .filter(alone -> alone)
                .switchIfEmpty(Mono.error(() -> new BadSetting(
                        SecretSettings.PREVIOUS_VARIABLE,
                        "is in use by a running gateway. Stop every replica, then start them with the new secret")))
                .retryWhen(WHILE_CLOSING)
                .then();
    }

    private Mono<Void> replace(GatewaySecret from, GatewaySecret to) {
        return database.sql("""
                        update secret_fingerprint
                        set retired = retired || fingerprint, fingerprint = :fingerprint, lasting_keys = :keys""")
                .bind("fingerprint", to.fingerprint())
                .bind("keys", from.bequeathTo(to))
                .then();
    }

    private Mono<Recorded> select(String locking) {
        return database.sql("select fingerprint, retired, lasting_keys from secret_fingerprint" + locking)
                .mapProperties(Recorded.class)
                .one();
    }
}
