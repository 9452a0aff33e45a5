package dev.memgate.call;

import dev.memgate.identity.Caller;
import dev.memgate.pool.Policy;
import dev.memgate.pool.TeamPolicy;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** One request on its way through the {@link CallPath}. */
public final class Call {

    private static final int LARGE_REPLY = 256 * 1024;

    private final AtomicLong gathered = new AtomicLong();
    private final IncomingCall incoming;
    private final TeamPolicy policy;
    private final long deadlineNanos;
    private final AuditDraft draft;

    Call(IncomingCall incoming, TeamPolicy policy, long deadlineNanos, AuditDraft draft) {
        this.incoming = incoming;
        this.policy = policy;
        this.deadlineNanos = deadlineNanos;
        this.draft = draft;
        draft.underPolicy(policy.version());
    }

    public Caller caller() {
        return incoming.caller();
    }

    public Policy policy() {
        return policy.policy();
    }

    public long policyVersion() {
        return policy.version();
    }

    public IncomingCall incoming() {
        return incoming;
    }

    public AuditDraft audit() {
        return draft;
    }

    /** How much longer the call may wait for a store. */
    public Duration timeLeft() {
        return Duration.ofNanos(Math.max(1, deadlineNanos - System.nanoTime()));
    }

    /** Counts what the call has fetched for its reply. */
    public void gathered(long bytes) {
        gathered.addAndGet(bytes);
    }

    /** Passes the value on: off the event loop, if there is by now much to screen and write out. */
    public <T> Mono<T> toShow(T value) {
        return gathered.get() > LARGE_REPLY
                ? Mono.just(value).publishOn(Schedulers.boundedElastic())
                : Mono.just(value);
    }
}
