package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import dev.memgate.http.FailureReports;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

/**
 * Keeps every cache fresh, on every replica. It counts changes by {@link ChangeTopic} and key, and a {@link FeedCache}
 * keeps an answer for as long as the count that it was loaded under stands. A key is a {@code Long} or a {@code UUID}.
 *
 * <pre>{@code
 * // Reading: add up the versions of all that the answer depends on.
 * new FeedCache<>(side -> feed.version(REMOVALS, side.id()) + feed.version(QUARANTINES, side.teamId()),
 *         this::load, 100_000, Duration.ofMinutes(1));
 *
 * // Writing: in the transaction that makes the change.
 * delete(part).then(feed.announce(REMOVALS, side.id())).as(transactions::transactional);
 * }</pre>
 *
 * <p>An announced change shows on this replica as soon as its transaction ends, and on the others within three seconds,
 * whatever crashes. A change that only a trigger reports, such as one made by SQL, shows everywhere within three
 * seconds. While the feed has not been read for that long, no version is given twice, so no cache is trusted.
 *
 * <p>The feed is read on a thread and a connection of its own, so that a busy pool does not empty the caches. Its cursor
 * is a PostgreSQL snapshot, so transactions can commit in any order and take no common lock.
 */
@Slf4j
public final class ChangeFeed implements JobOwner, AutoCloseable {

    private static final Duration POLL = Duration.ofMillis(100);
    private static final long TRUST_NANOS = Duration.ofSeconds(3).toNanos();

    /** Far longer than a reader is trusted for, so a reader that misses a swept row has emptied its caches anyway. */
    private static final Duration KEEP_ROWS = Duration.ofSeconds(30);

    private static final String EVERY_KEY = "";

    /** Hints need not wait for the disk, and a plan made for an empty table must not scan a full one. */
    private static final String BEGIN = """
            SELECT ARRAY[pg_current_snapshot()::text,
                set_config('synchronous_commit', 'off', false), set_config('enable_seqscan', 'off', false)]""";

    /** The new cursor, and then what the transactions that the old cursor could not see have changed. */
    private static final String READ = """
            SELECT pg_current_snapshot()::text || ARRAY(
                SELECT DISTINCT topic || ':' || key FROM change_feed
                WHERE (tx >= pg_snapshot_xmax(?::pg_snapshot) AND tx < pg_snapshot_xmax(pg_current_snapshot())
                        OR tx = ANY (ARRAY(SELECT pg_snapshot_xip(?::pg_snapshot))))
                    AND tx::text <> ?)""";

    private static final String TELL = """
            WITH told AS (INSERT INTO change_feed (topic, key)
                SELECT split_part(hint, ':', 1), split_part(hint, ':', 2) FROM unnest(?::text[]) AS hint)
            SELECT ARRAY[pg_current_xact_id()::text]""";

    /** A row from a transaction that has not happened here came with a restored backup. */
    private static final String SWEEP = """
            DELETE FROM change_feed WHERE pg_visible_in_snapshot(tx, CAST(:old AS pg_snapshot))
                OR NOT pg_visible_in_snapshot(tx, pg_current_snapshot())""";

    private record Hint(ChangeTopic topic, long key) {}

    private static final class Counts {
        final AtomicLong ofAnyKey = new AtomicLong();
        final AtomicLong ofEveryKey = new AtomicLong();
        final Map<Object, Long> byKey = new ConcurrentHashMap<>();
        final List<LongConsumer> listeners = new CopyOnWriteArrayList<>();

        /** Null stands for every key. */
        void add(@Nullable Object key) {
            if (key == null) {
                ofEveryKey.incrementAndGet();
            } else {
                byKey.merge(key, 1L, Long::sum);
            }
            ofAnyKey.incrementAndGet();
        }
    }

    private final Map<String, Counts> topics = Arrays.stream(ChangeTopic.values())
            .collect(Collectors.toUnmodifiableMap(Enum::name, topic -> new Counts()));
    private final Set<Hint> untold = ConcurrentHashMap.newKeySet();
    private final DatabaseClient database;
    private final DatabaseHeartbeat heartbeat;
    private final BlockingConnection session;
    private final RepeatingThread reader;

    /** When the last read that succeeded began. Every change that had committed by then has been counted. */
    private volatile long readAt = System.nanoTime() - TRUST_NANOS;

    private volatile @Nullable String cursor;
    private volatile @Nullable String cursorAtLastSweep;

    /** The transaction of this replica's latest hints, which it has counted already. */
    private String ownHints = "";

    ChangeFeed(DatabaseAddress address, DatabaseClient database, DatabaseHeartbeat heartbeat, Duration timeout) {
        this.database = database;
        this.heartbeat = heartbeat;
        this.session = new BlockingConnection(address, timeout);
        this.reader = new RepeatingThread("change-feed", POLL, this::poll);
    }

    /** Rises with every change to the topic, whatever its key. */
    public long version(ChangeTopic topic) {
        return trusted(topic).ofAnyKey.get();
    }

    /** Rises with every change to this key, and to the topic as a whole. */
    public long version(ChangeTopic topic, Object key) {
        Counts counts = trusted(topic);
        return counts.ofEveryKey.get() + counts.byKey.getOrDefault(key, 0L);
    }

    /** Reports a change to the whole topic. It belongs in the transaction of the change, or else after the change. */
    public Mono<Void> announce(ChangeTopic topic) {
        return record(topic, null);
    }

    /** Reports a change to one key. It belongs in the transaction of the change, or else after the change. */
    public Mono<Void> announce(ChangeTopic topic, Object key) {
        return record(topic, key);
    }

    /**
     * Reports a frequent change after its commit, with no query. It counts here at once, and reaches the other replicas
     * in a batch. A crash can lose it, so it may make a cache fresher or a worker quicker, but no promise may rest on it.
     */
    public void hint(ChangeTopic topic, long key) {
        counts(topic).add(key);
        untold.add(new Hint(topic, key));
    }

    /** The listener hears of each numeric key that is read from the feed, on the feed's thread, and must be quick. */
    public void listen(ChangeTopic topic, LongConsumer listener) {
        counts(topic).listeners.add(listener);
    }

    @Override
    public List<Job> jobs() {
        return List.of(
                Job.every(KEEP_ROWS, "sweep the change feed", this::sweep).onReplicaElectedFor("change feed"));
    }

    @Override
    public void close() {
        reader.close();
        session.close();
    }

    /** A row's age counts from its commit, however long its transaction took, so it is measured with cursors. */
    Mono<Void> sweep() {
        String old = cursorAtLastSweep;
        cursorAtLastSweep = cursor;
        return old == null ? Mono.empty() : database.sql(SWEEP).bind("old", old).then();
    }

    private Mono<Void> record(ChangeTopic topic, @Nullable Object key) {
        return AfterTransaction.run(() -> counts(topic).add(key))
                .then(database.sql("INSERT INTO change_feed (topic, key) VALUES (:topic, :key) ON CONFLICT DO NOTHING")
                        .bind("topic", topic.name())
                        .bind("key", Objects.toString(key, EVERY_KEY))
                        .then());
    }

    private Counts counts(ChangeTopic topic) {
        return requireNonNull(topics.get(topic.name()));
    }

    private Counts trusted(ChangeTopic topic) {
        Counts counts = counts(topic);
        if (isOverdue()) {
            counts.add(null);
        }
        return counts;
    }

    private boolean isOverdue() {
        return System.nanoTime() - readAt >= TRUST_NANOS;
    }

    private void poll() {
        try {
            if (heartbeat.isUp()) {
                read();
                tell();
            }
        } catch (SQLException e) {
            log.debug("The change feed is interrupted: {}", FailureReports.describe(e));
            // The next connection may reach another server, to which these transaction ids mean nothing.
            cursor = null;
            cursorAtLastSweep = null;
            ownHints = "";
        }
    }

    private void read() throws SQLException {
        long askedAt = System.nanoTime();
        String from = cursor;
        List<String> answer = from == null ? session.texts(BEGIN) : session.texts(READ, from, from, ownHints);
        if (from == null || isOverdue()) {
            topics.values().forEach(counts -> counts.add(null));
        } else {
            answer.stream().skip(1).map(change -> change.split(":", 2)).forEach(change -> count(change[0], change[1]));
        }
        cursor = answer.get(0);
        readAt = askedAt;
    }

    private void count(String topic, String key) {
        Counts counts = topics.get(topic);
        if (counts == null) {
            return;
        }
        if (key.matches("\\d{1,18}")) {
            long id = Long.parseLong(key);
            counts.add(id);
            counts.listeners.forEach(listener -> listener.accept(id));
        } else {
            counts.add(key.equals(EVERY_KEY) ? null : UUID.fromString(key));
        }
    }

    private void tell() throws SQLException {
        List<Hint> batch = List.copyOf(untold);
        if (!batch.isEmpty()) {
            batch.forEach(untold::remove);
            Object hints =
                    batch.stream().map(hint -> hint.topic() + ":" + hint.key()).toArray(String[]::new);
            ownHints = session.texts(TELL, hints).get(0);
        }
    }
}
