package dev.memgate.database;

import dev.memgate.http.EventLoops;
import dev.memgate.http.FailureReports;
import dev.memgate.settings.BadSetting;
import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.postgresql.client.SSLMode;
import io.r2dbc.postgresql.util.LogLevel;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.ConnectionFactoryMetadata;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.R2dbcTransientResourceException;
import io.r2dbc.spi.ValidationDepth;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Opens connections and remembers them, so that all can be cut when the server stops answering. */
final class DatabaseConnections {

    /** For a statement that is merely slow. {@link DatabaseHeartbeat} notices a silent server much sooner. */
    private static final String STATEMENT_TIMEOUT = "30s";

    private final PostgresqlConnectionFactory driver;
    private final Duration timeout;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();

    DatabaseConnections(DatabaseAddress address, Duration timeout) {
        var configuration = PostgresqlConnectionConfiguration.builder()
                .host(address.host().replaceAll("[\\[\\]]", ""))
                .port(address.port())
                .database(address.database())
                .username(address.user())
                .password(address.password())
                .sslMode(SSLMode.fromValue(address.sslMode()))
                .applicationName("memgate")
                .timeZone("UTC")
                .tcpKeepAlive(true)
                .loopResources(EventLoops.SHARED)
                .errorResponseLogLevel(LogLevel.OFF)
                .noticeLogLevel(LogLevel.OFF)
                // A gateway that vanishes mid-transaction must not hold its locks against the other replicas.
                .options(Map.of("statement_timeout", STATEMENT_TIMEOUT, "idle_in_transaction_session_timeout", "60s"));
        if (address.sslRootCert() != null) {
            configuration.sslRootCert(address.sslRootCert());
        }
        this.driver = new PostgresqlConnectionFactory(configuration.build());
        this.timeout = timeout;
    }

    /** The first connection loads the driver, which on a busy machine takes longer than any call is allowed. */
    void warmUp(String variable) {
        Mono.usingWhen(driver.create(), connection -> connection.validate(ValidationDepth.REMOTE), Connection::close)
                .timeout(Duration.ofMinutes(1))
                .onErrorMap(failure -> new BadSetting(
                        variable, "names a database that cannot be used: " + FailureReports.describe(failure)))
                .block();
    }

    private Mono<Connection> open() {
        return driver.create()
                .cast(Connection.class)
                .timeout(timeout)
                .doOnNext(open::add)
                .onErrorMap(
                        failure -> !(failure instanceof R2dbcException),
                        failure -> new R2dbcTransientResourceException("No connection could be opened", failure));
    }

    ConnectionFactory asFactory() {
        return factory(this::open);
    }

    ConnectionFactory checkedBy(ConnectionCheck check) {
        return factory(() -> open().delayUntil(connection -> pass(check, connection)));
    }

    private Mono<Boolean> pass(ConnectionCheck check, Connection connection) {
        return Flux.from(connection.createStatement(check.sql()).execute())
                .concatMap(result -> result.map(row -> Boolean.TRUE.equals(row.get(0))))
                .single()
                .timeout(timeout)
                .filter(passed -> passed)
                .switchIfEmpty(Mono.error(() -> new R2dbcTransientResourceException(check.refusal())))
                .doOnError(failure -> cut(connection));
    }

    private ConnectionFactory factory(Supplier<Mono<Connection>> opener) {
        return new ConnectionFactory() {
            @Override
            public Mono<Connection> create() {
                return opener.get();
            }

            @Override
            public ConnectionFactoryMetadata getMetadata() {
                return driver.getMetadata();
            }
        };
    }

    void forgetClosed() {
        open.forEach(connection -> Mono.from(connection.validate(ValidationDepth.LOCAL))
                .filter(valid -> !valid)
                .subscribe(closed -> open.remove(connection)));
    }

    /** Fails whatever is waiting on any connection. */
    void cutAll() {
        open.forEach(this::cut);
    }

    private void cut(Connection connection) {
        open.remove(connection);
        Mono.from(connection.close()).onErrorComplete().subscribe();
    }
}
