package dev.memgate.outbox;

import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Publishes the depth and age of each team's backlog, and its dead letters. */
@Component
class OutboxGauges implements JobOwner {

    private record Depth(String team, long queued, long dead, long oldestSeconds) {}

    private final DatabaseClient database;
    private final MultiGauge queued;
    private final MultiGauge dead;
    private final MultiGauge age;

    OutboxGauges(DatabaseClient database, MeterRegistry meters) {
        this.database = database;
        this.queued = MultiGauge.builder("memgate.outbox.depth").register(meters);
        this.dead = MultiGauge.builder("memgate.outbox.dead.letters").register(meters);
        this.age = MultiGauge.builder("memgate.outbox.age").baseUnit("seconds").register(meters);
    }

    /** While the database is down the gauges keep their last values, and readiness reports the outage. */
    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofSeconds(5), "measure the outbox", this::measure)
                .firstAfter(Duration.ZERO));
    }

    private Mono<List<Depth>> measure() {
        return database.sql("""
                        SELECT t.name AS team, count(o.id) FILTER (WHERE dead_reason IS NULL) AS queued, count(dead_reason) AS dead,
                            coalesce(extract(epoch FROM now() - min(o.created_at) FILTER (WHERE dead_reason IS NULL)), 0)::bigint
                                AS oldest_seconds
                        FROM team t LEFT JOIN outbox o ON o.team_id = t.id GROUP BY t.name""").mapProperties(Depth.class).all().collectList().doOnNext(depths -> {
            publish(queued, depths, Depth::queued);
            publish(dead, depths, Depth::dead);
            publish(age, depths, Depth::oldestSeconds);
        });
    }

    private static void publish(MultiGauge gauge, List<Depth> depths, Function<Depth, Long> value) {
        var rows = new ArrayList<MultiGauge.Row<?>>();
        depths.forEach(depth -> rows.add(MultiGauge.Row.of(Tags.of("team", depth.team()), value.apply(depth))));
        gauge.register(rows, true);
    }
}
