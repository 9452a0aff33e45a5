package dev.memgate.call;

import dev.memgate.memory.Problem;
import dev.memgate.pool.Policy;
import dev.memgate.pool.TeamPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A request that may be shown stored text. It holds the policy whose guards apply, the time that is left for the
 * stores, and the draft of the audit event that will list what was shown.
 */
public abstract class AuditedRequest {

    private static final int LARGE_REPLY = 256 * 1024;

    private final AtomicLong gathered = new AtomicLong();
    private final TeamPolicy policy;
    private final long deadlineNanos;
    private final AuditDraft draft;
    private volatile boolean longJob;

    protected AuditedRequest(TeamPolicy policy, long deadlineNanos, AuditDraft draft) {
        this.policy = policy;
        this.deadlineNanos = deadlineNanos;
        this.draft = draft;
        draft.underPolicy(policy.version());
    }

    public Policy policy() {
        return policy.policy();
    }

    public long policyVersion() {
        return policy.version();
    }

    public AuditDraft audit() {
        return draft;
    }

    /** How much longer the request may wait for a store. */
    public Duration timeLeft() {
        return Duration.ofNanos(Math.max(1, deadlineNanos - System.nanoTime()));
    }

    /** For one step of an export, an import or a copy, which waits for the upstream's budget and is not cut off. */
    public void markLongJob() {
        longJob = true;
    }

    public boolean isLongJob() {
        return longJob;
    }

    /** Counts what the request has fetched for its reply. */
    public void gathered(long bytes) {
        gathered.addAndGet(bytes);
    }

    /** Works out the value and passes it on: off the event loop, if there is by now much to screen and write out. */
    public <T> Mono<T> toShow(Supplier<T> value) {
        Mono<T> shown = Mono.fromSupplier(value);
        return gathered.get() > LARGE_REPLY ? shown.subscribeOn(Schedulers.boundedElastic()) : shown;
    }

    /**
     * Makes all the reads at once. When some fail, the rest are the answer, marked partial. When all fail, so does the
     * request: an outage must never look like having no memories.
     */
    public <S, T> Mono<List<T>> gather(List<S> sources, Function<S, Mono<T>> read) {
        if (sources.size() == 1) {
            return Mono.defer(() -> read.apply(sources.get(0)))
                    .singleOptional()
                    .flatMap(result -> toShow(() -> result.map(List::of).orElse(List.of())));
        }
        var failure = new AtomicReference<Problem>();
        return Flux.fromIterable(sources)
                .flatMapSequential(source -> Mono.defer(() -> read.apply(source))
                        .onErrorResume(Problem.class, problem -> {
                            failure.compareAndSet(null, problem);
                            return Mono.empty();
                        }))
                .collectList()
                .flatMap(results -> {
                    Problem problem = failure.get();
                    if (problem != null && results.isEmpty()) {
                        return Mono.error(problem);
                    }
                    if (problem != null) {
                        draft.markPartial();
                    }
                    return toShow(() -> results);
                });
    }
}
