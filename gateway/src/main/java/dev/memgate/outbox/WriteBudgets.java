package dev.memgate.outbox;

import dev.memgate.database.FeedCache;
import dev.memgate.database.SqlColumns;
import dev.memgate.identity.Caller;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Holds a team to its daily write budget and the bound on its backlog. Both are measured once a second and estimated
 * in between, so writes that arrive together can pass a limit by a little.
 */
@Component
@RequiredArgsConstructor
public class WriteBudgets {

    /** A write costs rows and calls however short it is. */
    private static final int LEAST_CHARGE = 100;

    private static final long MEGABYTE = 1_000_000;
    private static final Duration BACKLOG_WAIT = Duration.ofSeconds(30);

    public record Charge(Caller caller, long bytes) {}

    private record Load(AtomicLong bytesToday, AtomicLong queued) {}

    private final DatabaseClient database;
    private final Clock clock;
    private final FeedCache<UUID, Load> byTeam =
            new FeedCache<>(team -> 0, this::measure, 100_000, Duration.ofSeconds(1));

    public static long charge(long bytes) {
        return Math.max(LEAST_CHARGE, bytes);
    }

    /** Fails when so many more writes and bytes would pass a limit. */
    public Mono<Void> admit(UUID teamId, Policy.Limits limits, int writes, long bytes) {
        Mono<Load> attempt = byTeam.get(teamId).doOnNext(load -> {
            check(load, limits, writes, bytes);
            load.queued().addAndGet(writes);
            load.bytesToday().addAndGet(bytes);
        });
        // A refused capture is often lost for good, so a refusal by the estimate is checked against a fresh count.
        return attempt.onErrorResume(Problem.class, estimated -> {
                    // One count at a time, or a team that floods past its limit would fill the connection pool.
                    byTeam.forgetIfLoaded(teamId);
                    return attempt;
                })
                .then();
    }

    /** Belongs in the transaction of the writes. Rows are locked in one order, so that two cannot deadlock. */
    public Mono<Void> spend(List<Charge> charges) {
        List<Caller> callers = charges.stream().map(Charge::caller).toList();
        return database.sql("""
                        INSERT INTO write_usage
                        SELECT team, :day, member, sum(bytes) FROM unnest(:teams, :members, :bytes) AS charge (team, member, bytes)
                        GROUP BY team, member ORDER BY team, member
                        ON CONFLICT (team_id, day, member_id) DO UPDATE SET bytes = write_usage.bytes + excluded.bytes""")
                .bind("day", today())
                .bind("teams", callers.stream().map(Caller::teamId).toArray(UUID[]::new))
                .bind("members", callers.stream().map(Caller::memberId).toArray(UUID[]::new))
                .bind("bytes", charges.stream().map(Charge::bytes).toArray(Long[]::new))
                .then();
    }

    private void check(Load load, Policy.Limits limits, int writes, long bytes) {
        if (load.bytesToday().get() + bytes > limits.writeMegabytesPerDay() * MEGABYTE) {
            Instant midnight = today().plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC);
            throw Problem.retryLater(
                    CallError.WRITE_BUDGET_SPENT,
                    "Nothing was stored: this would pass the team's budget of %d MB of writes a day."
                            .formatted(limits.writeMegabytesPerDay()),
                    Duration.between(clock.instant(), midnight));
        }
        if (load.queued().get() + writes > limits.backlog()) {
            throw Problem.retryLater(
                    CallError.BACKLOG_FULL,
                    "Nothing was stored: the team may have %d changes waiting for delivery."
                            .formatted(limits.backlog()),
                    BACKLOG_WAIT);
        }
    }

    private Mono<Load> measure(UUID teamId) {
        return database.sql("""
                        SELECT (SELECT coalesce(sum(bytes), 0) FROM write_usage WHERE team_id = :team AND day = :day) AS bytes,
                               (SELECT count(*) FROM outbox WHERE team_id = :team AND dead_reason IS NULL) AS queued""")
                .bind("team", teamId)
                .bind("day", today())
                .map(row -> new Load(
                        new AtomicLong(SqlColumns.number(row, "bytes")),
                        new AtomicLong(SqlColumns.number(row, "queued"))))
                .one();
    }

    private LocalDate today() {
        return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
    }
}
