package dev.memgate.call;

import dev.memgate.audit.AuditLog;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.DatabaseSettings;
import dev.memgate.memory.Problem;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.WriteGrant;
import dev.memgate.tracing.CallTraces;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes a change and its audit event one transaction, and tells the outbox and the caches once it holds. */
@Component
@RequiredArgsConstructor
public class AuditedCommits {

    /** How long a group waits for a lock, while other teams' calls wait with it. */
    private static final String GROUP_PATIENCE = "SET LOCAL lock_timeout = '100ms'";

    /** A group failed before its commit was sent, so nothing of it is stored. */
    private static final class RolledBack extends RuntimeException {
        private static final long serialVersionUID = 1L;

        RolledBack(Throwable cause) {
            super(null, cause, false, false);
        }
    }

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final AuditLog audit;
    private final Outbox outbox;
    private final ChangeFeed feed;
    private final WriteTurns turns;

    private final DatabaseSettings settings;
    private final CallTraces traces;

    /** The work must give a value. */
    public <T> Mono<T> adding(Call call, Collection<WriteGrant> grants, Mono<T> work) {
        Mono<T> recorded = work.single()
                .delayUntil(result -> audit.recordInTransaction(call.audit().success()));
        return traces.step("commit", turns.take(call.caller().teamId(), transactions.transactional(recorded)))
                .doOnNext(result -> committed(call, grants));
    }

    /** One transaction for the work of several calls, each of which waits in {@link #inGroup}. */
    public Mono<Void> together(List<Call> calls, Mono<Void> work) {
        // Set by whichever comes first: the last step before the commit, or a failure, after which none may follow.
        var decided = new AtomicBoolean();
        return database.sql(GROUP_PATIENCE)
                .then()
                .then(work)
                .then(Mono.defer(() -> audit.recordInTransaction(
                        calls.stream().map(call -> call.audit().success()).toList())))
                .then(Mono.<Void>defer(
                        () -> decided.getAndSet(true) ? Mono.error(new TimeoutException()) : Mono.empty()))
                .as(transactions::transactional)

                // Groups take turns, so one on a connection that has silently died would hold up every capture.
                .timeout(settings.timeout().plusSeconds(1))
                // A problem is the audit log's, which would fail each call again after as long a wait.
                .onErrorMap(failure -> !decided.getAndSet(true) && !(failure instanceof Problem), RolledBack::new);
    }

    /** Waits for a call's group, and if that is rolled back, does the other thing. */
    public Mono<Void> inGroup(Call call, Collection<WriteGrant> grants, Mono<Void> group, Mono<Void> otherwise) {
        Runnable forgetGroup = call.audit().savepoint();
        return traces.step("commit", turns.takePlaceInGroup(call.caller().teamId(), group))
                .doOnSuccess(nothing -> committed(call, grants))
                .onErrorResume(RolledBack.class, undone -> {
                    forgetGroup.run();
                    return otherwise;
                });
    }

    /** For work after which some text must no longer be shown. */
    public <T> Mono<T> removing(Call call, Collection<WriteGrant> grants, Mono<T> work) {
        Flux<Void> announcements = Flux.fromIterable(grants)
                .map(grant -> grant.side().id())
                .distinct()
                .concatMap(side -> feed.announce(ChangeTopic.REMOVALS, side));
        return adding(call, grants, work.delayUntil(result -> announcements));
    }

    private void committed(Call call, Collection<WriteGrant> grants) {
        call.audit().markRecorded();
        grants.stream().map(WriteGrant::side).distinct().forEach(outbox::committed);
    }
}
