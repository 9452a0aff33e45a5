package dev.memgate.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.FailureReports;
import dev.memgate.jobs.JobElection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lombok.extern.slf4j.Slf4j;

/** Picks one replica for each job that must not run twice at once, by PostgreSQL advisory lock. */
@Slf4j
public final class JobLeadership implements JobElection, AutoCloseable {

    /** The server ends the session of a leader that it has not heard from, which frees the locks for another. */
    private static final String KEEP_SESSION = "select set_config('idle_session_timeout', '30s', false) is not null";

    /** Well inside the server's patience, so that a leader that was paused steps down before another steps up. */
    private static final Duration LEASE = Duration.ofSeconds(20);

    private final Set<String> wanted = ConcurrentHashMap.newKeySet();
    private final Set<String> held = ConcurrentHashMap.newKeySet();
    private final DatabaseHeartbeat heartbeat;
    private final BlockingConnection session;
    private final RepeatingThread ticker;
    private volatile long confirmedAt;

    JobLeadership(DatabaseAddress address, DatabaseHeartbeat heartbeat, Duration timeout) {
        this.heartbeat = heartbeat;
        this.session = new BlockingConnection(address, timeout);
        this.ticker = new RepeatingThread("leadership", Duration.ofMillis(500), this::campaign);
    }

    @Override
    public boolean holds(String job) {
        if (wanted.add(job)) {
            ticker.wake();
        }
        return held.contains(job) && heartbeat.isUp() && System.nanoTime() - confirmedAt < LEASE.toNanos();
    }

    @Override
    public void close() {
        ticker.close();
        held.clear();
        session.close();
    }

    private void campaign() {
        if (wanted.isEmpty()) {
            return;
        }
        try {
            long asked = System.nanoTime();
            session.ask(KEEP_SESSION);
            confirmedAt = asked;
            for (String job : wanted) {
                if (!held.contains(job) && session.ask("select pg_try_advisory_lock(" + key(job) + ")")) {
                    held.add(job);
                }
            }
        } catch (SQLException e) {
            log.debug("Holding no locks: {}", FailureReports.describe(e));
            held.clear();
        }
    }

    private static long key(String job) {
        return UUID.nameUUIDFromBytes(("memgate:" + job).getBytes(UTF_8)).getMostSignificantBits() >>> 1;
    }
}
