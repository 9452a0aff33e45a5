package dev.memgate.report;

import dev.memgate.team.Team;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How many calls of each kind a team made, over time. */
@Component
@RequiredArgsConstructor
public class CallCounts {

    /** One activity for each step of a range, and one for the whole of it. */
    public record Chart(List<CallActivity> series, CallActivity totals) {}

    private record Key(UUID teamId, Instant minute, String measure) {}

    private record Count(Instant start, String measure, long count) {}

    private final PendingSums<Key, Long> sums = new PendingSums<>(Long::sum);
    private final DatabaseClient database;

    public Mono<Chart> chart(List<Team> teams, ChartRange range, Instant now) {
        List<Instant> starts = range.starts(now);
        return database.sql("""
                        SELECT start, measure, sum(count)::bigint AS count FROM call_count
                        WHERE step_seconds = :step AND start BETWEEN :since AND :now AND team_id = ANY(:teams)
                        GROUP BY start, measure""")
                .bind("step", range.stepSeconds())
                .bind("since", starts.get(0))
                .bind("now", now)
                .bind("teams", teams.stream().map(Team::id).toArray(UUID[]::new))
                .mapProperties(Count.class)
                .all()
                .collectList()
                .map(counts -> {
                    var byMeasure = Collectors.toMap(Count::measure, Count::count, Long::sum);
                    var byStart = counts.stream().collect(Collectors.groupingBy(Count::start, byMeasure));
                    return new Chart(
                            starts.stream()
                                    .map(start -> CallActivity.of(start, byStart.getOrDefault(start, Map.of())))
                                    .toList(),
                            CallActivity.of(starts.get(0), counts.stream().collect(byMeasure)));
                });
    }

    void count(FinishedCall call, Instant now) {
        UUID team = call.caller().teamId();
        Instant minute = now.truncatedTo(ChronoUnit.MINUTES);
        if (call.isRecall()) {
            sums.add(new Key(team, minute, CallActivity.recall(call.nanos())), 1L);
        } else if (call.isCapture()) {
            sums.add(new Key(team, minute, CallActivity.CAPTURES), 1L);
        } else if (call.status() >= 400) {
            sums.add(new Key(team, minute, call.status() < 500 ? CallActivity.REFUSALS : CallActivity.FAILURES), 1L);
        }
        if (call.upstreamReads() > 0) {
            sums.add(new Key(team, minute, CallActivity.UPSTREAM_READS), (long) call.upstreamReads());
        }
        if (call.upstreamReadsSaved() > 0) {
            sums.add(new Key(team, minute, CallActivity.UPSTREAM_READS_SAVED), (long) call.upstreamReadsSaved());
        }
    }

    void countFailure(UUID team, Instant now) {
        sums.add(new Key(team, now.truncatedTo(ChronoUnit.MINUTES), CallActivity.FAILURES), 1L);
    }

    /** Rows are locked in one order, so that replicas cannot deadlock. */
    Mono<Void> write() {
        Stream<Integer> steps = Stream.of(ChartRange.values()).map(ChartRange::stepSeconds);
        return sums.write(database.sql("""
                        INSERT INTO call_count AS old
                        SELECT step, to_timestamp(extract(epoch FROM r.minute)::bigint / step * step), "teamId", measure, sum(value)
                        FROM jsonb_to_recordset(CAST(:rows AS jsonb))
                                AS r ("teamId" uuid, minute timestamptz, measure text, value bigint),
                            unnest(:steps) AS step
                        GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
                        ON CONFLICT (step_seconds, start, team_id, measure) DO UPDATE SET count = old.count + excluded.count""").bind("steps", steps.toArray(Integer[]::new)));
    }

    Mono<Void> prune(Instant now) {
        return Flux.fromArray(ChartRange.values())
                .concatMap(range -> database.sql("DELETE FROM call_count WHERE step_seconds = :step AND start < :first")
                        .bind("step", range.stepSeconds())
                        .bind("first", range.starts(now).get(0))
                        .then())
                .then();
    }
}
