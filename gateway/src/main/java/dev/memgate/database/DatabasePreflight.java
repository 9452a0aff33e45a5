package dev.memgate.database;

import dev.memgate.settings.BadSetting;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import lombok.extern.slf4j.Slf4j;

/** What is checked of an external database before the gateway changes anything in it. */
@Slf4j
final class DatabasePreflight {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|\\[::1]");
    private static final int ROUNDS = 4;

    private DatabasePreflight() {}

    static void warnIfUnverified(DatabaseAddress address) {
        if (!LOOPBACK.matcher(address.host()).matches() && !address.sslMode().equals("verify-full")) {
            log.warn(
                    "The database at {} is reached with sslmode={}, so whoever is on the network's path could pose as it. Add sslmode=verify-full to {}",
                    address,
                    address.sslMode(),
                    DatabaseAddress.VARIABLE);
        }
    }

    static void refusePooler(DatabaseAddress address) {
        try (Connection one = address.dataSource().getConnection();
                Connection other = address.dataSource().getConnection()) {
            BadSetting.unless(
                    haveOwnSessions(one, other),
                    DatabaseAddress.VARIABLE,
                    "leads through a connection pooler in transaction mode. The gateway elects one replica for each job by a lock that"
                            + " a session holds, so behind such a pooler two replicas could both lead. Connect directly to PostgreSQL");
        } catch (SQLException e) {
            throw Migrations.unusable(address, DatabaseAddress.VARIABLE, e);
        }
    }

    /**
     * A pooler hands an idle server process to whoever asks next. So either the two connections meet the same process, or
     * one of them meets several. Neither ever happens to a connection that has a session of its own.
     */
    private static boolean haveOwnSessions(Connection one, Connection other) throws SQLException {
        int first = serverProcess(one);
        int second = serverProcess(other);
        boolean own = first != second;
        for (int round = 0; own && round < ROUNDS; round++) {
            own = serverProcess(other) == second && serverProcess(one) == first;
        }
        return own;
    }

    private static int serverProcess(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            row.next();
            return row.getInt(1);
        }
    }
}
