package dev.memgate.database;

import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import java.time.Duration;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Analyses a small table as soon as it grows. A plan made for a few rows reads them all, and a connection keeps it until
 * the table is next analysed, which autovacuum considers once a minute. The outbox is nearly empty before every burst.
 */
@Component
@RequiredArgsConstructor
class TableStatistics implements JobOwner {

    /** Past a hundred pages, plans use indexes already. Dead rows count, since a scan must pass them too. */
    private static final String OUTGROWN = """
            SELECT CAST(CAST(oid AS regclass) AS text) AS name FROM pg_class
            WHERE relkind = 'r' AND relpages < 100 AND pg_has_role(relowner, 'USAGE')
                AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
                AND pg_stat_get_mod_since_analyze(oid) > 200
                AND pg_stat_get_live_tuples(oid) + pg_stat_get_dead_tuples(oid) > 2 * reltuples + 200""";

    private final DatabaseClient database;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofSeconds(2), "analyse tables that have grown", this::refresh));
    }

    Mono<Void> refresh() {
        return database.sql(OUTGROWN)
                .mapValue(String.class)
                .all()
                .collectList()
                .filter(tables -> !tables.isEmpty())
                .flatMap(tables -> database.sql("ANALYZE (SKIP_LOCKED) " + String.join(", ", tables))
                        .then());
    }
}
