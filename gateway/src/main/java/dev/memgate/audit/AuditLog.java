package dev.memgate.audit;

import dev.memgate.database.DatabaseSettings;
import dev.memgate.database.GroupCommit;
import dev.memgate.http.FailureReports;
import dev.memgate.http.RequestOrigin;
import dev.memgate.http.Timeouts;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import lombok.extern.slf4j.Slf4j;
import org.springframework.context.annotation.Import;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Records events. A call waits for its event before it answers, so no text leaves without a record. */
@Component
@Import(AuditInbox.class) // So that a jar command, which scans no package, can use it.
@Slf4j
public class AuditLog {

    /** How much longer than its callers a group waits: a statement that is given up on still holds its connection. */
    private static final Duration COMMIT_GRACE = Duration.ofSeconds(8);

    private static final int MAX_GROUP = 500;

    private final AuditInbox inbox;
    private final Duration deadline;
    private final Clock clock;
    private final GroupCommit<String> commits;
    private final RefusalCounts refusalCounts = new RefusalCounts();
    private final Counter failures;

    AuditLog(AuditInbox inbox, DatabaseSettings database, Clock clock, MeterRegistry meters) {
        this.inbox = inbox;
        this.deadline = database.timeout();
        this.clock = clock;
        this.commits =
                new GroupCommit<>(MAX_GROUP, group -> Timeouts.after(deadline.plus(COMMIT_GRACE), inbox.append(group)));
        this.failures = meters.counter("memgate.audit.failures");
        Gauge.builder("memgate.audit.waiting", commits, GroupCommit::waiting).register(meters);
    }

    /**
     * Completes once the event is committed, or fails within the database's timeout with a 503 {@link Problem}. It never joins the
     * caller's transaction. Refusals past a rate are counted instead, and complete at once.
     */
    public Mono<Void> record(AuditEvent event) {
        return Mono.defer(() -> refusalCounts.absorbs(event) ? Mono.empty() : commit(event));
    }

    /** Counts a refusal that the gateway is too busy to give an event of its own. False if it must be recorded. */
    public boolean count(AuditEvent refusal) {
        return refusalCounts.counts(refusal);
    }

    /** The same, for a request that was refused unread. False if there is no room to count it. */
    public boolean count(AuditActor actor, String action, String outcome) {
        return refusalCounts.counts(actor, action, outcome);
    }

    /** Joins the caller's transaction, so the change and its event commit together or not at all. */
    public Mono<Void> recordInTransaction(AuditEvent event) {
        return recordInTransaction(List.of(event));
    }

    public Mono<Void> recordInTransaction(List<AuditEvent> events) {
        return Mono.defer(() -> withinDeadline(inbox.append(events.stream()
                .map(event -> EventFormat.body(event, clock.instant()))
                .toList())));
    }

    /**
     * Records a call with a token that no longer works. Anybody may hold such a token, so only its first call in a
     * minute is an event, and the rest are counted. It never fails, since the call is refused either way.
     */
    public Mono<Void> recordRefusedToken(AuditEvent refusal) {
        return Mono.defer(() -> refusalCounts.absorbsRefusedToken(refusal) ? Mono.empty() : commit(refusal))
                .onErrorComplete();
    }

    /** Counts a call that proved no identity. The code is one of the gateway's own. */
    public void countUnauthenticated(RequestOrigin origin, String code) {
        refusalCounts.countUnauthenticated(origin.address(), code);
    }

    /** Records the sums of what was only counted. */
    Mono<Void> recordCounts() {
        return Flux.defer(() -> Flux.fromIterable(refusalCounts.drain()))
                .flatMapDelayError(this::commit, 256, 1)
                .then();
    }

    private Mono<Void> commit(AuditEvent event) {
        return withinDeadline(commits.add(EventFormat.body(event, clock.instant())));
    }

    private Mono<Void> withinDeadline(Mono<Void> write) {
        return Timeouts.after(deadline, write).onErrorMap(failure -> {
            failures.increment();
            log.warn("An audit event could not be written: {}", FailureReports.describe(failure));
            return failure instanceof Problem
                    ? failure
                    : Problem.of(CallError.DATABASE_UNAVAILABLE, "The call could not be recorded in the audit log.");
        });
    }
}
