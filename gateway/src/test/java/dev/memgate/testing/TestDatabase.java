package dev.memgate.testing;

import dev.memgate.database.DatabaseAddress;
import dev.memgate.database.EmbeddedPostgres;
import dev.memgate.settings.BadSetting;
import dev.memgate.settings.DataHome;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.boot.SpringApplication;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A fresh database on the test JVM's one PostgreSQL: a container where a Docker engine answers, else the embedded one. */
public final class TestDatabase implements AutoCloseable {

    private static final DatabaseAddress SERVER = startServer();

    private final DatabaseAddress address;

    private TestDatabase(DatabaseAddress address) {
        this.address = address;
    }

    public static TestDatabase create() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        sql(SERVER, "create database " + name);
        return new TestDatabase(new DatabaseAddress(
                SERVER.host(), SERVER.port(), name, SERVER.user(), SERVER.password(), "disable", null));
    }

    public DatabaseAddress address() {
        return address;
    }

    /** The value for MEMGATE_DATABASE_URL. */
    public String url() {
        return url(address.host(), address.port());
    }

    /** The same database, reached through a relay. */
    public String url(String host, int port) {
        return "postgresql://%s:%s@%s:%d/%s?sslmode=disable"
                .formatted(address.user(), address.password(), host, port, address.database());
    }

    @Override
    public void close() {
        drop(SERVER, address.database());
    }

    /** Runs one statement with {@code ?} parameters, and gives its rows, if it has any, by column name. */
    public static List<Map<String, Object>> sql(DatabaseAddress address, String sql, Object... parameters) {
        try (Connection connection = address.dataSource().getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(
                        i + 1, parameters[i] instanceof Instant time ? Timestamp.from(time) : parameters[i]);
            }
            return statement.execute() ? rows(statement.getResultSet()) : List.of();
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static List<Map<String, Object>> rows(ResultSet results) throws SQLException {
        var rows = new ArrayList<Map<String, Object>>();
        while (results.next()) {
            var row = new LinkedHashMap<String, Object>();
            for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                row.put(results.getMetaData().getColumnLabel(column), results.getObject(column));
            }
            rows.add(row);
        }
        return rows;
    }

    private static DatabaseAddress startServer() {
        DatabaseAddress server =
                DockerClientFactory.instance().isDockerAvailable() ? startContainer() : startEmbedded();
        // Tests open thousands of connections, and stretching the password for each would be a tenth of their work.
        sql(
                server,
                "do $$ begin set local scram_iterations = 2; alter role current_user password '%s'; end $$"
                        .formatted(server.password()));
        return server;
    }

    private static DatabaseAddress startContainer() {
        var container = new PostgreSQLContainer("postgres:18")
                .withEnv(
                        "POSTGRES_INITDB_ARGS",
                        "--locale=C --encoding=UTF8 --locale-provider=builtin --builtin-locale=C.UTF-8")
                .withCommand("postgres", "-c", "max_connections=300");
        container.start();
        return new DatabaseAddress(
                container.getHost(),
                container.getFirstMappedPort(),
                container.getDatabaseName(),
                container.getUsername(),
                container.getPassword(),
                "disable",
                null);
    }

    /** Its home outlives the run, which spares the next one the unpacking and initdb. */
    private static DatabaseAddress startEmbedded() {
        EmbeddedPostgres postgres = startInAFreeHome();
        // Spring runs these after it has closed the gateways that are still up.
        SpringApplication.getShutdownHandlers().add(postgres::close);
        // It has no hook to run them in a JVM whose gateways were all processes of their own.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!Gateway.anyHasRun()) {
                postgres.close();
            }
        }));
        sql(postgres.address(), "select datname from pg_database where datname like 'test\\_%'")
                .forEach(left -> drop(postgres.address(), left.get("datname").toString()));
        return postgres.address();
    }

    /** Each of the JVMs that share the tests needs a server of its own. */
    private static EmbeddedPostgres startInAFreeHome() {
        for (int number = 1; ; number++) {
            try {
                return EmbeddedPostgres.start(new DataHome(Path.of("target", "test-postgres-" + number)), 300);
            } catch (BadSetting refusal) {
                if (!refusal.getMessage().contains("in use by another")) {
                    throw refusal;
                }
            }
        }
    }

    private static void drop(DatabaseAddress server, String name) {
        sql(server, "drop database if exists " + name + " with (force)");
    }
}
