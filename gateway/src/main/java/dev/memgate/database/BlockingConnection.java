package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * One connection for one background thread, dropped on any failure and reopened on next use. It blocks rather than
 * sharing the pool's event loops, so that a busy gateway does not mistake its own delay for the server's.
 */
@Slf4j
final class BlockingConnection implements AutoCloseable {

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
        return Boolean.TRUE.equals(value(sql));
    }

    /** Runs a query whose answer is one array of texts. */
    List<String> texts(String sql, Object... parameters) throws SQLException {
        return List.of((String[]) requireNonNull(value(sql, parameters)));
    }

    private @Nullable Object value(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            ResultSet answer = statement.executeQuery();
            Object value = answer.next() ? answer.getObject(1) : null;
            return value instanceof Array array ? array.getArray() : value;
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
