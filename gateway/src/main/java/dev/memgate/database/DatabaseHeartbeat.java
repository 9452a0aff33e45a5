package dev.memgate.database;

import dev.memgate.http.FailureReports;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether the database answers. A server that hangs, or a network that swallows packets, fails no call by itself,
 * and a time limit on each statement would have to outlast the slowest. So one trivial query is timed instead, and when
 * it goes unanswered every connection is cut.
 */
@Slf4j
public final class DatabaseHeartbeat implements AutoCloseable {

    /** What keeps the database from taking calls. */
    @RequiredArgsConstructor
    public enum Trouble {
        SILENT("The gateway's database is not available."),
        DISK_FULL("The disk of the gateway's database is full."),
        READ_ONLY("The gateway's database is read-only.");

        public final String cause;
    }

    /** The series does not fit in the memory that it is given, so the server must write a small temporary file. */
    private static final String TAKES_WRITES = """
        SELECT count(*) > 0 AND NOT current_setting('transaction_read_only')::boolean
        FROM generate_series(length(set_config('work_mem', '64kB', true)), 10000)""";

    private static final int BEATS_PER_WRITE_CHECK = 12;
    private static final String DISK_FULL_STATE = "53100";

    private final DatabaseConnections connections;
    private final ConnectionCheck check;
    private final CompletableFuture<Boolean> refused = new CompletableFuture<>();
    private final BlockingConnection session;
    private final RepeatingThread ticker;
    private volatile boolean up = true;
    private volatile @Nullable Trouble unwritable;
    private long beats;

    DatabaseHeartbeat(
            DatabaseAddress address, DatabaseConnections connections, ConnectionCheck check, Duration timeout) {
        this.check = check;
        this.connections = connections;
        this.session = new BlockingConnection(address, timeout);
        this.ticker = new RepeatingThread("database-heartbeat", Duration.ofMillis(250), this::beat);
    }

    public boolean isUp() {
        return up;
    }

    /** Null while the database answers and takes writes. */
    public @Nullable Trouble trouble() {
        return up ? unwritable : Trouble.SILENT;
    }

    /** Whether the {@link ConnectionCheck} has said no, after which the database counts as down for good. */
    public boolean isRefused() {
        return refused.isDone();
    }

    void whenRefused(Runnable action) {
        var unused = refused.thenRun(action);
    }

    @Override
    public void close() {
        ticker.close();
        session.close();
    }

    private void beat() {
        connections.forgetClosed();
        if (isRefused()) {
            return;
        }
        boolean established = session.isOpen();
        try {
            if (!session.ask(established ? "select true" : check.sql())) {
                giveUp();
                return;
            }
            if (!up) {
                log.info("The database is back");
            }
            up = true;
            if (beats++ % BEATS_PER_WRITE_CHECK == 0) {
                checkWrites();
            }
        } catch (SQLException e) {
            if (established && !(e.getCause() instanceof SocketTimeoutException)) {
                // One closed connection says little about the server. A new one will tell.
                ticker.wake();
                return;
            }
            if (up) {
                log.error(
                        "The database is not answering; calls get 503 until it does: {} (SQLSTATE {})",
                        FailureReports.describe(e),
                        e.getSQLState());
            }
            up = false;
            connections.cutAll();
        }
    }

    private void checkWrites() throws SQLException {
        Trouble found;
        try {
            found = session.ask(TAKES_WRITES) ? null : Trouble.READ_ONLY;
        } catch (SQLException e) {
            if (e.getCause() instanceof SocketTimeoutException) {
                throw e;
            }
            found = DISK_FULL_STATE.equals(e.getSQLState()) ? Trouble.DISK_FULL : null;
        }
        if (found != null && found != unwritable) {
            log.error("{} The gateway is not ready until it takes writes again", found.cause);
        } else if (found == null && unwritable != null) {
            log.info("The database takes writes again");
        }
        // A session can stay read-only for as long as it lasts, so only new ones see the end of that.
        if (found == Trouble.READ_ONLY) {
            session.close();
        } else if (unwritable == Trouble.READ_ONLY) {
            connections.cutAll();
        }
        unwritable = found;
    }

    private void giveUp() {
        log.error("{}. Until then calls get 503", check.refusal());
        up = false;
        session.close();
        connections.cutAll();
        refused.complete(true);
    }
}
