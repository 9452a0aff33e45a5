package dev.memgate.database;

import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.R2dbcNonTransientResourceException;
import io.r2dbc.spi.R2dbcTransientResourceException;
import java.time.Duration;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The connection pool. It refuses at once while the database is down, and fails no call for an outage that is over. */
final class DatabasePool extends ConnectionPool {

    /** Shorter than the time after which cloud networks silently forget an idle connection. */
    private static final Duration MAX_IDLE = Duration.ofMinutes(3);

    private final DatabaseHeartbeat heartbeat;
    private final Retry pastDeadConnections;

    DatabasePool(ConnectionFactory connections, DatabaseHeartbeat heartbeat, DatabaseSettings settings) {
        super(ConnectionPoolConfiguration.builder(connections)
                .initialSize(2)
                .maxSize(settings.connections())
                .maxAcquireTime(settings.timeout())
                .maxIdleTime(MAX_IDLE)
                // The library would repeat a timeout too, and so double the wait.
                .acquireRetry(0)
                .build());
        this.heartbeat = heartbeat;
        // Each attempt that finds a dead connection discards it and reports exactly this class; the driver's own
        // failures are subclasses.
        this.pastDeadConnections = Retry.max(settings.connections())
                .filter(failure -> failure.getClass() == R2dbcNonTransientResourceException.class)
                .onRetryExhaustedThrow((retry, last) -> last.failure());
    }

    @Override
    public Mono<Connection> create() {
        return Mono.defer(() -> heartbeat.isUp()
                        ? super.create()
                        : Mono.error(new R2dbcTransientResourceException("The database is not answering")))
                .retryWhen(pastDeadConnections);
    }
}
