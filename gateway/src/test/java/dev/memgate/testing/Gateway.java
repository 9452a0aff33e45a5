package dev.memgate.testing;

import dev.memgate.Memgate;
import dev.memgate.database.DatabaseAddress;
import dev.memgate.database.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** The real gateway in this JVM, on a free port, with a database and a home of its own. */
public final class Gateway implements AutoCloseable {

    public static final String ADMIN_TOKEN = "admin-token-for-tests-0123456789abcdef";

    private static Gateway shared;
    private static volatile boolean anyHasRun;

    private final Map<String, String> variables = new HashMap<>();
    private final Class<?>[] extraBeans;
    private final Path home;
    private final TestDatabase database;
    private ConfigurableApplicationContext context;

    private Gateway(Map<String, String> given, Class<?>[] extraBeans) throws IOException {
        this.extraBeans = extraBeans;
        this.home = Files.createTempDirectory("memgate-test");
        this.database = given.containsKey("MEMGATE_DATABASE_URL") ? null : TestDatabase.create();
        if (database != null) {
            variables.put("MEMGATE_DATABASE_URL", database.url());
        }
        variables.put("SERVER_PORT", Integer.toString(Ports.free()));
        variables.put("MEMGATE_HOME", home.toString());
        variables.put("MEMGATE_SECRET", "secret-for-tests-0123456789abcdef0123");
        variables.put("MEMGATE_ADMIN_TOKEN", ADMIN_TOKEN);
        // A busy build machine must not look like a database outage.
        variables.put("MEMGATE_DATABASE_TIMEOUT", "30s");
        // Tests share the admin token, and poll faster than any person.
        variables.put("MEMGATE_LIMIT_API_CALLS_PER_MINUTE", "1000000");
        variables.putAll(given);
    }

    /**
     * Boots a gateway. An empty value unsets one of the defaults above.
     *
     * @param extraBeans classes to add to the application, for a test that needs a route or a bean of its own
     */
    public static Gateway start(Map<String, String> variables, Class<?>... extraBeans) {
        Gateway gateway;
        try {
            gateway = new Gateway(variables, extraBeans);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            gateway.restart();
            return gateway;
        } catch (RuntimeException e) {
            gateway.close();
            throw e;
        }
    }

    static synchronized Optional<Gateway> sharedIfStarted() {
        return Optional.ofNullable(shared);
    }

    /** The one gateway for all tests that need no settings of their own. They keep apart by team name. */
    public static synchronized Gateway shared() {
        if (shared == null) {
            // A budget and a breaker that one test's faults cannot spend or open for the others.
            shared = start(Map.of(
                    "MEMGATE_UPSTREAM_URL",
                    FakeUpstream.shared().url(),
                    "MEMGATE_UPSTREAM_KEY",
                    FakeUpstream.KEY,
                    "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
                    "1000000",
                    // Rules can be made for this issuer. Nothing listens there, and no test sends a job token of its.
                    "MEMGATE_CI_GITLAB_ISSUER",
                    "http://127.0.0.1:1",
                    "MEMGATE_BREAKER_WINDOW",
                    "10000",
                    // A busy build machine must not look like an upstream outage.
                    "MEMGATE_RECALL_DEADLINE",
                    "20s"));
            SpringApplication.getShutdownHandlers().add(shared::deleteHome);
        }
        return shared;
    }

    static boolean anyHasRun() {
        return anyHasRun;
    }

    /** The origin, with no trailing slash. */
    public String url() {
        return "http://127.0.0.1:" + variables.get("SERVER_PORT");
    }

    public Client client(String bearer) {
        return new Client(url(), bearer);
    }

    public Client anonymous() {
        return client(null);
    }

    public Client admin() {
        return client(ADMIN_TOKEN);
    }

    public <T> T bean(String name, Class<T> type) {
        return context.getBean(name, type);
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** Give this to a second gateway as MEMGATE_DATABASE_URL to make it a replica. */
    public String databaseUrl() {
        return variables.get("MEMGATE_DATABASE_URL");
    }

    /** Runs one statement with {@code ?} parameters, and gives its rows, if it has any, by column name. */
    public List<Map<String, Object>> sql(String sql, Object... parameters) {
        return TestDatabase.sql(databaseAddress(), sql, parameters);
    }

    public Connection connection() throws SQLException {
        return databaseAddress().dataSource().getConnection();
    }

    /** Stops gracefully and boots again, on the same port and data. */
    public void restart() {
        restart(Map.of());
    }

    public void restart(Map<String, String> changes) {
        stop();
        variables.putAll(changes);
        SpringApplication application = Memgate.application(variables);
        application.addPrimarySources(List.of(extraBeans));
        context = application.run();
        anyHasRun = true;
    }

    /** Stops gracefully and keeps the data. */
    public void stop() {
        if (this == shared) {
            throw new IllegalStateException("Other tests need the shared gateway; start one of your own");
        }
        if (context != null) {
            context.close();
            context = null;
        }
    }

    @Override
    public void close() {
        stop();
        if (database != null) {
            database.close();
        }
        deleteHome();
    }

    private DatabaseAddress databaseAddress() {
        return databaseUrl().isEmpty() ? bean(PostgresServer.class).address() : DatabaseAddress.parse(databaseUrl());
    }

    public void deleteHome() {
        FileSystemUtils.deleteRecursively(home.toFile());
    }

    public <T> Collection<T> beans(Class<T> type) {
        return context.getBeansOfType(type).values();
    }
}
