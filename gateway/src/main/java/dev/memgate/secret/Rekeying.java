package dev.memgate.secret;

import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/**
 * A package's part in a rotation: it puts what it has stored under the new secret's keys. Such a bean starts before the
 * secret and the pool, so it can depend on neither.
 */
public interface Rekeying {

    /** All parts share one transaction, during which no gateway runs. */
    record Rotation(
            DatabaseClient database, TransactionalOperator transactions, GatewaySecret from, GatewaySecret to) {}

    /** What the old secret does not open or vouch for is left as it is. */
    Mono<Void> apply(Rotation rotation);
}
