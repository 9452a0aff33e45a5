package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import dev.memgate.http.FailureReports;
import io.r2dbc.postgresql.api.Notification;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import io.r2dbc.postgresql.api.PostgresqlResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Tells the other replicas that something with an id has changed, by PostgreSQL's NOTIFY. A crash can lose a notice, so
 * it may make a cache fresher or a worker quicker, but no promise may rest on it.
 *
 * <p>Notices go in batches and outside the transactions that cause them, since NOTIFY makes commits take turns.
 */
@Component
public class Notices implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(Notices.class);
    private static final String CHANNEL = "memgate";
    private static final Duration BATCH_TIME = Duration.ofMillis(50);
    private static final Duration RECONNECT_AFTER = Duration.ofMillis(500);

    /** Even with nothing to say, to find out whether the connection still works. */
    private static final int BATCHES_BETWEEN_PINGS = 20;

    /** A payload must stay under 8000 bytes. */
    private static final int MAX_PAYLOAD = 7900;

    private final DatabaseConnections connections;
    private final Duration timeout;
    private final String self = UUID.randomUUID().toString();
    private final Set<String> unsent = ConcurrentHashMap.newKeySet();
    private final Map<String, LongConsumer> listeners = new ConcurrentHashMap<>();
    private final AtomicLong gaps = new AtomicLong();
    private volatile @Nullable Disposable running;

    Notices(DatabaseConnections connections, DatabaseSettings settings) {
        this.connections = connections;
        this.timeout = settings.timeout();
    }

    /** The topic is one short word, and has one listener. */
    public void listen(String topic, LongConsumer listener) {
        listeners.put(topic, listener);
    }

    /** To be called after the commit. */
    public void send(String topic, long id) {
        unsent.add(topic + ":" + id);
    }

    /** Rises whenever this replica may have missed notices. */
    public long gaps() {
        return gaps.get();
    }

    @Override
    public void start() {
        running = Mono.usingWhen(
                        Mono.from(connections.asFactory().create()).cast(PostgresqlConnection.class),
                        this::converse,
                        connection -> connection.close().timeout(timeout))
                .doOnError(failure -> log.debug("Not hearing other replicas: {}", FailureReports.describe(failure)))
                .onErrorComplete()
                .then(Mono.delay(RECONNECT_AFTER))
                .repeat()
                .subscribe();
    }

    @Override
    public void stop() {
        Disposable conversation = running;
        running = null;
        if (conversation != null) {
            conversation.dispose();
        }
    }

    @Override
    public boolean isRunning() {
        return running != null;
    }

    /** Below the web server's and the outbox's, whose changes it passes on. */
    @Override
    public int getPhase() {
        return -1;
    }

    private Mono<Void> converse(PostgresqlConnection connection) {
        Mono<Void> hearing = connection.getNotifications().doOnNext(this::hear).then();
        Mono<Void> telling = execute(
                        connection.createStatement("LISTEN " + CHANNEL).execute())
                .doOnSuccess(listening -> gaps.incrementAndGet())
                .thenMany(Flux.interval(BATCH_TIME).onBackpressureDrop())
                .filter(tick -> !unsent.isEmpty() || tick % BATCHES_BETWEEN_PINGS == 0)
                .concatMap(tick -> tell(connection), 0)
                .then();
        return Mono.firstWithSignal(hearing, telling);
    }

    private Mono<Void> tell(PostgresqlConnection connection) {
        List<String> batch = new ArrayList<>();
        List<String> payloads = new ArrayList<>();
        for (Iterator<String> next = unsent.iterator(); next.hasNext(); ) {
            var payload = new StringBuilder(self);
            while (next.hasNext() && payload.length() < MAX_PAYLOAD) {
                String notice = next.next();
                next.remove();
                batch.add(notice);
                payload.append(' ').append(notice);
            }
            payloads.add(payload.toString());
        }
        return execute(connection
                        .createStatement("SELECT pg_notify('" + CHANNEL + "', payload) FROM unnest($1) AS payload")
                        .bind(0, payloads.toArray(String[]::new))
                        .execute())
                .doOnError(failure -> unsent.addAll(batch))
                .doOnCancel(() -> unsent.addAll(batch));
    }

    private Mono<Void> execute(Flux<PostgresqlResult> results) {
        return results.flatMap(PostgresqlResult::getRowsUpdated).then().timeout(timeout);
    }

    private void hear(Notification notification) {
        String[] words = requireNonNull(notification.getParameter()).split(" ", -1);
        if (words[0].equals(self)) {
            return;
        }
        for (int i = 1; i < words.length; i++) {
            String[] notice = words[i].split(":", 2);
            listeners.getOrDefault(notice[0], unheeded -> {}).accept(Long.parseLong(notice[1]));
        }
    }
}
