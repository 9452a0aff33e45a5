package dev.memgate.incident;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.GuardedReader;
import dev.memgate.access.Investigations;
import dev.memgate.access.Investigator;
import dev.memgate.access.LeakSearch;
import dev.memgate.audit.AuditLog;
import dev.memgate.audit.StatedReason;
import dev.memgate.database.PageRange;
import dev.memgate.guard.LeakedValue;
import dev.memgate.http.FailureReports;
import dev.memgate.jobs.HeavyWork;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.PartBatches;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.team.Team;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.retry.Retry;

/** Reads a team's documents in the background, looking for a value that it never sends to a store. */
@Component
@RequiredArgsConstructor
public class SweepRunner implements AutoCloseable {

    private static final int MAX_RUNNING_PER_TEAM = 3;
    private static final int DOCUMENTS_PER_PAGE = 100;
    private static final int MAX_ATTEMPTS = 10;

    /** Between calls to an upstream, so that a sweep leaves most of its budget to recall. */
    private static final Duration PACE = Duration.ofSeconds(1);

    private final SweepRecords sweeps;
    private final Pools pools;
    private final DocumentHistories histories;
    private final GuardedReader reader;
    private final Investigations investigations;
    private final AuditLog audit;
    private final TransactionalOperator transactions;
    private final Clock clock;
    private final Sinks.Empty<Void> closed = Sinks.empty();

    /** Private sides are a look like any other: each owner is told, since finding nothing tells something too. */
    public Mono<SweepRecords.Sweep> start(
            Investigator by, LeakedValue value, boolean includePrivate, StatedReason reason) {
        return requireRoom(by.team())
                .thenMany(pools.ofTeam(by.team().id()))
                .filter(side -> includePrivate || side.isShared())
                .collectList()
                .flatMap(among -> investigations
                        .searchFor(value, by, among, reason)
                        .zipWhen(search -> begin(by, among, includePrivate, reason))
                        .as(transactions::transactional))
                .doOnNext(begun -> run(begun.getT2(), begun.getT1()))
                .map(begun -> begun.getT2());
    }

    private Mono<SweepRecords.Sweep> begin(
            Investigator by, List<PoolSide> among, boolean includePrivate, StatedReason reason) {
        Instant now = clock.instant();
        var details = Map.of("reason", reason.text(), "includePrivate", Boolean.toString(includePrivate));
        return histories
                .count(among, now)
                .flatMap(total -> sweeps.begin(by, includePrivate, reason, now, total))
                .delayUntil(sweep -> audit.recordInTransaction(
                        by.did("sweep.start", List.of(sweep.id().toString()), details)));
    }

    @Override
    public void close() {
        closed.tryEmitEmpty();
    }

    private Mono<Void> requireRoom(Team team) {
        return sweeps.ofTeam(team.id(), new PageRange(0, 100))
                .filter(sweep -> sweep.state() == SweepRecords.State.RUNNING)
                .count()
                .flatMap(running -> running < MAX_RUNNING_PER_TEAM
                        ? Mono.empty()
                        : Mono.error(Problem.of(
                                CallError.CONFLICT, "The team has %d sweeps running already.".formatted(running))));
    }

    private void run(SweepRecords.Sweep sweep, LeakSearch search) {
        Mono<Void> work = Flux.fromIterable(search.sides())
                .concatMap(side -> sweepSide(sweep, side, search))
                .then(sweeps.end(sweep.id(), SweepRecords.State.DONE, null))
                .onErrorResume(failure -> sweeps.end(
                        sweep.id(),
                        SweepRecords.State.FAILED,
                        FailureReports.toProblem(failure, sweep.id().toString()).message()))
                // With the database down too, the silence of its row says that the sweep has stopped.
                .onErrorComplete();
        Mono<Void> pulse = Mono.delay(SweepRecords.PULSE)
                .then(Mono.defer(() -> sweeps.advance(sweep.id(), 0, List.of(), List.of()))
                        .onErrorComplete())
                .repeat()
                .then();
        Mono.firstWithSignal(work, pulse, closed.asMono()).subscribe();
    }

    private Mono<Void> sweepSide(SweepRecords.Sweep sweep, PoolSide side, LeakSearch search) {
        return sweepPage(sweep, side, search, null)
                .expand(lastId -> sweepPage(sweep, side, search, lastId))
                .then();
    }

    /** Gives the id of the page's last document, or nothing when there were none left. */
    private Mono<String> sweepPage(
            SweepRecords.Sweep sweep, PoolSide side, LeakSearch search, @Nullable String afterId) {
        return histories
                .page(side, sweep.createdAt(), afterId, DOCUMENTS_PER_PAGE)
                .filter(documents -> !documents.isEmpty())
                .publishOn(HeavyWork.THREADS)
                .flatMap(documents -> {
                    LeakSearch.Findings page = search.begin(side, documents);
                    List<PartEntry> parts = documents.stream()
                            .flatMap(DocumentHistory::partsPerhapsHeld)
                            .toList();
                    return Flux.fromIterable(PartBatches.of(parts))
                            .concatMap(batch -> scan(side, page, batch))
                            .then(reader.scanVersions(page, documents))
                            .then(Mono.defer(
                                    () -> sweeps.advance(sweep.id(), documents.size(), page.found(), page.unread())))
                            .thenReturn(documents.get(documents.size() - 1).id());
                });
    }

    /** Waits out a spent budget or a short outage. Text that a store refuses to give only leaves its document unread. */
    private Mono<Void> scan(PoolSide side, LeakSearch.Findings page, List<PartEntry> batch) {
        return Mono.delay(side.isLocal() ? Duration.ZERO : PACE)
                .then(Mono.defer(() -> reader.scan(page, batch)))
                .onErrorResume(
                        failure -> failure instanceof Problem problem
                                && problem.error().status() == 502,
                        refused -> Mono.fromRunnable(() -> page.missed(batch)))
                .retryWhen(Retry.from(failures -> failures.concatMap(failed -> {
                    Duration backoff = PACE.multipliedBy(failed.totalRetries() * failed.totalRetries());
                    return failed.failure() instanceof Problem problem && failed.totalRetries() + 1 < MAX_ATTEMPTS
                            ? Mono.delay(requireNonNullElse(problem.retryAfter(), backoff))
                            : Mono.error(failed.failure());
                })));
    }
}
