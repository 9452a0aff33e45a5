package dev.memgate.incident;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.audit.AuditLog;
import dev.memgate.http.FailureReports;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.IncidentSides;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.StoreNames;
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
import reactor.core.scheduler.Schedulers;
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
    private final IncidentSides sides;
    private final DocumentHistories histories;
    private final PartTexts texts;
    private final PrivateLooks looks;
    private final AuditLog audit;
    private final TransactionalOperator transactions;
    private final Clock clock;
    private final Sinks.Empty<Void> closed = Sinks.empty();

    /** Private sides are a look like any other: each owner is told, since finding nothing tells something too. */
    public Mono<SweepRecords.Sweep> start(
            Investigator by, LeakedValue value, boolean includePrivate, StatedReason reason) {
        Instant now = clock.instant();
        return requireRoom(by.team())
                .thenMany(sides.ofTeam(by.team().id()))
                .filter(side -> includePrivate || side.isShared())
                .collectList()
                .flatMap(among -> looks.disclose(by, among, PrivateLooks.Kind.SWEEP, null, reason)
                        .then(histories.count(among, now))
                        .flatMap(total -> sweeps.begin(by, includePrivate, reason, now, total))
                        .delayUntil(sweep -> audit.recordInTransaction(by.did(
                                "sweep.start",
                                List.of(sweep.id().toString()),
                                Map.of("reason", reason.text(), "includePrivate", Boolean.toString(includePrivate)))))
                        .as(transactions::transactional)
                        .doOnNext(sweep -> run(sweep, among, value)));
    }

    @Override
    public void close() {
        closed.tryEmitEmpty();
    }

    private Mono<Void> requireRoom(Team team) {
        return sweeps.ofTeam(team.id())
                .filter(sweep -> sweep.state() == SweepRecords.State.RUNNING)
                .count()
                .flatMap(running -> running < MAX_RUNNING_PER_TEAM
                        ? Mono.empty()
                        : Mono.error(Problem.of(
                                CallError.CONFLICT, "The team has %d sweeps running already.".formatted(running))));
    }

    private void run(SweepRecords.Sweep sweep, List<PoolSide> among, LeakedValue value) {
        Mono<Void> work = Flux.fromIterable(among)
                .concatMap(side -> sweepSide(sweep, side, value))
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

    private Mono<Void> sweepSide(SweepRecords.Sweep sweep, PoolSide side, LeakedValue value) {
        return sweepPage(sweep, side, value, null)
                .expand(lastId -> sweepPage(sweep, side, value, lastId))
                .then();
    }

    /** Gives the id of the page's last document, or nothing when there were none left. */
    private Mono<String> sweepPage(
            SweepRecords.Sweep sweep, PoolSide side, LeakedValue value, @Nullable String afterId) {
        return histories
                .page(side, sweep.createdAt(), afterId, DOCUMENTS_PER_PAGE)
                .filter(documents -> !documents.isEmpty())
                .publishOn(Schedulers.boundedElastic())
                .flatMap(documents -> {
                    var page = new SweepPage(value, documents);
                    List<PartEntry> parts = documents.stream()
                            .flatMap(document -> document.liveParts().stream())
                            .toList();
                    return Flux.fromIterable(PartTexts.batches(parts))
                            .concatMap(batch -> fetch(side, batch)
                                    .publishOn(Schedulers.boundedElastic())
                                    .doOnNext(found -> page.read(batch, found)))
                            .then(Mono.defer(
                                    () -> sweeps.advance(sweep.id(), documents.size(), page.found(), page.unread())))
                            .thenReturn(documents.get(documents.size() - 1).id());
                });
    }

    /** Waits out a spent budget or a short outage. Text that a store refuses to give only leaves its document unread. */
    private Mono<Map<String, String>> fetch(PoolSide side, List<PartEntry> batch) {
        return Mono.delay(side.store().equals(StoreNames.LOCAL) ? Duration.ZERO : PACE)
                .then(Mono.defer(() -> texts.read(side, batch)))
                .onErrorReturn(
                        failure -> failure instanceof Problem problem
                                && problem.error().status() == 502,
                        Map.of())
                .retryWhen(Retry.from(failures -> failures.concatMap(failed -> {
                    Duration backoff = PACE.multipliedBy(failed.totalRetries() * failed.totalRetries());
                    return failed.failure() instanceof Problem problem && failed.totalRetries() + 1 < MAX_ATTEMPTS
                            ? Mono.delay(requireNonNullElse(problem.retryAfter(), backoff))
                            : Mono.error(failed.failure());
                })));
    }
}
