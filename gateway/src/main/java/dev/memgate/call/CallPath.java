package dev.memgate.call;

import static java.util.Objects.requireNonNull;

import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.database.KnownAnswers;
import dev.memgate.http.DetachedWork;
import dev.memgate.http.FailureReports;
import dev.memgate.http.Steps;
import dev.memgate.http.Timeouts;
import dev.memgate.identity.Caller;
import dev.memgate.limit.CallBill;
import dev.memgate.limit.CallRates;
import dev.memgate.limit.RecallLimits;
import dev.memgate.limit.RecallQueue;
import dev.memgate.limit.RecallSettings;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policies;
import dev.memgate.tracing.CallTraces;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * The path of every agent call, whatever its dialect: team, policy, queue, limit, the operation, audit. The door has opened
 * its {@link CallBill}, which stays open until these steps have ended. A use case gets its grants from the
 * access package, passes text through {@link TextGuard}, and changes things only inside {@link AuditedCommits}.
 */
@Component
@RequiredArgsConstructor
public class CallPath {

    /** Left for the audit commit once the stores have had their time. With the default deadline, under 3 s in all. */
    private static final Duration TIME_FOR_AUDIT = Duration.ofMillis(400);

    private static final Duration TIME_FOR_REFUSAL_AUDIT = Duration.ofMillis(400);

    /** For changes that must first ask a store, as a forget does. No hook waits on those. */
    private static final Duration CHANGE_DEADLINE = Duration.ofSeconds(25);

    private final TeamChooser teams;
    private final Policies policies;
    private final RecallQueue queue;
    private final RecallLimits limits;
    private final AuditLog audit;
    private final RecallSettings settings;
    private final CallMeters meters;
    private final CallTraces traces;

    /**
     * Whether a read is to be refused with {@link RecallQueue#busy} before its body is read. If so, it has been counted in the
     * metrics and for the audit log.
     */
    public boolean sheds(Caller caller, String action) {
        boolean shed = queue.isFullFor(caller.memberId()) && audit.count(caller.actor(), action, CallError.BUSY.code());
        if (shed) {
            meters.countUnread(caller, action, CallError.BUSY);
        }
        return shed;
    }

    /** Runs a call that a hook may be waiting for: rate-limited, and answered by the deadline whatever happens. */
    public <T> Mono<CallResult<T>> read(IncomingCall incoming, Function<Call, Mono<T>> operation) {
        return read(incoming, Duration.ZERO, operation);
    }

    /** The time that was spent on finding out who is calling counts towards the deadline. */
    public <T> Mono<CallResult<T>> read(IncomingCall incoming, Duration spent, Function<Call, Mono<T>> operation) {
        Duration left =
                spent.compareTo(settings.deadline()) < 0 ? settings.deadline().minus(spent) : Duration.ZERO;
        return run(
                incoming,
                left,
                left.plus(TIME_FOR_AUDIT),
                call -> Steps.after(
                        traces.step("queue", queue.turn(call.caller().memberId())),
                        () -> Steps.after(
                                traces.step(
                                        "limits",
                                        limits.admit(
                                                call.caller(), call.policy().limits())),
                                () -> traces.step("operation", Mono.defer(() -> operation.apply(call))))));
    }

    /** Runs a call that may change something. It is seen through even if the client leaves, as hooks do after 3 s. */
    public <T> Mono<CallResult<T>> change(IncomingCall incoming, Function<Call, Mono<T>> operation) {
        return run(
                incoming,
                CHANGE_DEADLINE,
                null,
                call -> CallBill.count(CallRates.Kind.CHANGES)
                        .then(RecallOnlyRule.admit(incoming))
                        .then(traces.step("operation", Mono.defer(() -> operation.apply(call))))
                        .delayUntil(value -> countIfEmpty(call)));
    }

    private <T> Mono<CallResult<T>> run(
            IncomingCall incoming,
            Duration timeForStores,
            @Nullable Duration timeInAll,
            Function<Call, Mono<T>> operation) {
        return Mono.defer(() -> {
            long start = System.nanoTime();
            var draft = new AuditDraft(incoming.origin(), incoming.caller().actor(), incoming.action());
            var chosen = new AtomicReference<>(incoming);
            Supplier<IncomingCall> reached = () -> requireNonNull(chosen.get());
            Mono<T> work = Mono.defer(() -> traces.step("team", teams.choose(incoming, timeInAll == null))
                    .flatMap(caller -> {
                        chosen.set(incoming.withCaller(caller));
                        draft.actAs(caller.actor());
                        return traces.step("policy", KnownAnswers.decide(known -> policies.of(caller.teamId(), known)))
                                .flatMap(policy -> operation.apply(new Call(
                                        requireNonNull(reached.get()),
                                        policy,
                                        start + timeForStores.toNanos(),
                                        draft)));
                    }));
            Mono<CallResult<T>> steps = work.single()
                    .flatMap(value -> (draft.isRecorded()
                                    ? Mono.<Void>empty()
                                    : traces.step("audit", audit.record(draft.success())))
                            .thenReturn(draft.answer(value)));
            return CallBill.seeThrough((timeInAll == null ? steps : Timeouts.after(timeInAll, steps))
                    .doOnNext(answer -> meters.record(requireNonNull(reached.get()), AuditEvent.OK, 200, start, draft))
                    .onErrorResume(failure -> refuse(requireNonNull(reached.get()), draft, start, timeInAll, failure)));
        });
    }

    /**
     * A change that changed nothing, such as a dry run, has a low rate limit, unless it is one step of a long job. It is
     * refused after the fact, which loses nothing.
     */
    private static Mono<Void> countIfEmpty(Call call) {
        return call.audit().hasCommitted() || call.isLongJob()
                ? Mono.empty()
                : CallBill.count(CallRates.Kind.EMPTY_CHANGES);
    }

    /** A refusal gives nothing away, so it goes out even when its audit event is slow or cannot be written. */
    private <T> Mono<T> refuse(
            IncomingCall incoming, AuditDraft draft, long start, @Nullable Duration timeInAll, Throwable failure) {
        Problem problem = FailureReports.toProblem(failure, incoming.origin().requestId());
        meters.record(incoming, problem.error().code(), problem.error().status(), start, draft);
        // An event would cost a good part of what refusing the recall has saved.
        if (timeInAll != null && problem.error() == CallError.BUSY && audit.count(draft.failure(problem))) {
            return Mono.error(problem);
        }
        Duration patience = timeInAll == null
                ? TIME_FOR_REFUSAL_AUDIT
                : Collections.min(List.of(TIME_FOR_REFUSAL_AUDIT, timeInAll.minusNanos(System.nanoTime() - start)));
        return DetachedWork.outcomeOf(audit.record(draft.failure(problem)).toFuture())
                .as(recording -> Timeouts.after(patience, recording))
                .onErrorComplete()
                .then(Mono.error(problem));
    }
}
