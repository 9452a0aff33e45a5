package dev.memgate.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection for one background thread, dropped on any failure and reopened on next use. It blocks rather than
 * sharing the pool's event loops, so that a busy gateway does not mistake its own delay for the server's.
 */
final class BlockingConnection implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(BlockingConnection.class);

    private final PGSimpleDataSource source;
    private final Duration timeout;
    private @Nullable Connection connection;

    BlockingConnection(DatabaseAddress address, Duration timeout) {
        int seconds = Math.toIntExact(timeout.plusMillis(999).toSeconds());
        this.source = address.dataSource();
        source.setConnectTimeout(seconds);
        source.setSocketTimeout(seconds);
        this.timeout = timeout;
    }

    boolean isOpen() {
        return connection != null;
    }

    /** Runs a query whose answer is one boolean. */
    boolean ask(String sql) throws SQLException {
        try (Statement statement = connection().createStatement();
                ResultSet answer = statement.executeQuery(sql)) {
            return answer.next() && answer.getBoolean(1);
        } catch (SQLException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            log.debug("A connection did not close cleanly", e);
        } finally {
            connection = null;
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            connection = source.getConnection();
            connection.setNetworkTimeout(Runnable::run, Math.toIntExact(timeout.toMillis()));
        }
        return connection;
    }
}
