package dev.memgate.backup;

import static java.util.stream.Collectors.joining;

import dev.memgate.database.DatabaseAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** One connection for work that may take hours. Closing it undoes whatever was not committed. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class BackupConnection implements AutoCloseable {

    private final Connection connection;

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    static BackupConnection connect(DatabaseAddress address) throws SQLException {
        var source = address.dataSource();
        source.setTcpKeepAlive(true);
        var sql = new BackupConnection(source.getConnection());
        try {
            // Hosted servers often set time limits. With row security off, a policy is an error and hides no row.
            sql.run("""
                    SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN
                        ('statement_timeout', 'lock_timeout', 'transaction_timeout',
                         'idle_in_transaction_session_timeout', 'row_security')""");
            sql.connection.setAutoCommit(false);
            return sql;
        } catch (SQLException e) {
            sql.close();
            throw e;
        }
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String quote(List<String> names) {
        return names.stream().map(BackupConnection::quote).collect(joining(", "));
    }

    void run(String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(statements);
        }
    }

    <T> List<T> list(String query, RowReader<T> reader) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            var found = new ArrayList<T>();
            while (rows.next()) {
                found.add(reader.read(rows));
            }
            return found;
        }
    }

    List<String> texts(String query) throws SQLException {
        return list(query, row -> row.getString(1));
    }

    CopyManager copies() throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    void commit() throws SQLException {
        connection.commit();
    }

    void rollBack() throws SQLException {
        connection.rollback();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
