package dev.memgate.database;

import dev.memgate.settings.DataHome;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.ConnectionFactory;
import java.util.Optional;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.reactive.TransactionalOperator;

/** Each bean here takes the one before it, so they start in this order and close in the reverse. */
@Configuration(proxyBeanMethods = false)
public class DatabaseConfiguration {

    /** A bean of this type marks a command, which shares a running gateway's embedded server and never creates one. */
    public record Visitor() {}

    @Bean
    PostgresServer postgres(DatabaseSettings settings, DataHome home, Optional<Visitor> visitor) {
        return visitor.isPresent() ? PostgresServer.visit(settings, home) : PostgresServer.start(settings, home);
    }

    @Bean
    DatabaseConnections connections(PostgresServer postgres, DatabaseSettings settings) {
        if (settings.url() != null) {
            DatabasePreflight.warnIfUnverified(postgres.address());
            DatabasePreflight.refusePooler(postgres.address());
        }
        Migrations.apply(postgres.address(), settings.variable());
        var connections = new DatabaseConnections(postgres.address(), settings.timeout());
        connections.warmUp(settings.variable());
        return connections;
    }

    @Bean
    UnpooledDatabase unpooled(DatabaseConnections connections) {
        ConnectionFactory factory = connections.asFactory();
        return new UnpooledDatabase(
                DatabaseClient.create(factory), TransactionalOperator.create(new SafeTransactionManager(factory)));
    }

    @Bean
    DatabaseHeartbeat heartbeat(
            PostgresServer postgres,
            DatabaseConnections connections,
            ConnectionCheck check,
            DatabaseSettings settings) {
        return new DatabaseHeartbeat(postgres.address(), connections, check, settings.timeout());
    }

    @Bean
    JobLeadership leadership(PostgresServer postgres, DatabaseHeartbeat heartbeat, DatabaseSettings settings) {
        var leadership = new JobLeadership(postgres.address(), heartbeat, settings.timeout());
        // A replica that may no longer use the database must give up its jobs to those that may.
        heartbeat.whenRefused(leadership::close);
        return leadership;
    }

    @Bean(destroyMethod = "dispose")
    ConnectionPool connectionFactory(
            DatabaseConnections connections,
            ConnectionCheck check,
            DatabaseHeartbeat heartbeat,
            DatabaseSettings settings) {
        return new DatabasePool(connections.checkedBy(check), heartbeat, settings);
    }

    @Bean
    DatabaseClient databaseClient(ConnectionFactory connectionFactory) {
        return DatabaseClient.create(connectionFactory);
    }

    @Bean
    ChangeFeed changeFeed(
            PostgresServer postgres, DatabaseClient database, DatabaseHeartbeat heartbeat, DatabaseSettings settings) {
        return new ChangeFeed(postgres.address(), database, heartbeat, settings.timeout());
    }

    @Bean
    ReactiveTransactionManager transactionManager(ConnectionFactory connectionFactory) {
        return new SafeTransactionManager(connectionFactory);
    }

    @Bean
    TransactionalOperator transactionalOperator(ReactiveTransactionManager transactionManager) {
        return TransactionalOperator.create(transactionManager);
    }
}
