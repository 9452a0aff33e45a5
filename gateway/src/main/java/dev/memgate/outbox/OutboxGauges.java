package dev.memgate.outbox;

import dev.memgate.database.SqlColumns;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Publishes the depth and age of each team's backlog, and its dead letters. */
@Component
class OutboxGauges implements SmartLifecycle {

    private static final Duration REFRESH = Duration.ofSeconds(5);

    private record Depth(String team, long queued, long dead, long oldestSeconds) {}

    private final DatabaseClient database;
    private final MultiGauge queued;
    private final MultiGauge dead;
    private final MultiGauge age;
    private @Nullable Disposable loop;

    OutboxGauges(DatabaseClient database, MeterRegistry meters) {
        this.database = database;
        this.queued = MultiGauge.builder("memgate.outbox.depth").register(meters);
        this.dead = MultiGauge.builder("memgate.outbox.dead.letters").register(meters);
        this.age = MultiGauge.builder("memgate.outbox.age").baseUnit("seconds").register(meters);
    }

    @Override
    public void start() {
        // With the database down the gauges keep their last values; readiness reports that outage.
        loop = measure()
                .collectList()
                .doOnNext(this::publish)
                .onErrorComplete()
                .then(Mono.delay(REFRESH))
                .repeat()
                .subscribe();
    }

    @Override
    public void stop() {
        if (loop != null) {
            loop.dispose();
            loop = null;
        }
    }

    @Override
    public boolean isRunning() {
        return loop != null;
    }

    private Flux<Depth> measure() {
        return database.sql("""
                        SELECT t.name, count(o.id) FILTER (WHERE dead_reason IS NULL) AS queued,
                               count(dead_reason) AS dead,
                               coalesce(extract(epoch FROM now() - min(o.created_at) FILTER (WHERE dead_reason IS NULL)), 0) AS oldest
                        FROM team t LEFT JOIN outbox o ON o.team_id = t.id GROUP BY t.name""")
                .map(row -> new Depth(
                        SqlColumns.text(row, "name"),
                        SqlColumns.number(row, "queued"),
                        SqlColumns.number(row, "dead"),
                        SqlColumns.number(row, "oldest")))
                .all();
    }

    private void publish(List<Depth> depths) {
        publish(queued, depths, Depth::queued);
        publish(dead, depths, Depth::dead);
        publish(age, depths, Depth::oldestSeconds);
    }

    private static void publish(MultiGauge gauge, List<Depth> depths, Function<Depth, Long> value) {
        gauge.register(
                depths.stream()
                        .<MultiGauge.Row<?>>map(
                                depth -> MultiGauge.Row.of(Tags.of("team", depth.team()), value.apply(depth)))
                        .toList(),
                true);
    }
}
