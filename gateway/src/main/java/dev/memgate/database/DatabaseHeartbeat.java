package dev.memgate.database;

import dev.memgate.http.FailureReports;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether the database answers. A server that hangs, or a network that swallows packets, fails no call by itself,
 * and a time limit on each statement would have to outlast the slowest. So one trivial query is timed instead, and when
 * it goes unanswered every connection is cut.
 */
public final class DatabaseHeartbeat implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(DatabaseHeartbeat.class);

    private final DatabaseConnections connections;
    private final ConnectionCheck check;
    private final CompletableFuture<Boolean> refused = new CompletableFuture<>();
    private final BlockingConnection session;
    private final RepeatingThread ticker;
    private volatile boolean up = true;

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

    private void giveUp() {
        log.error("{}. Until then calls get 503", check.refusal());
        up = false;
        session.close();
        connections.cutAll();
        refused.complete(true);
    }
}
