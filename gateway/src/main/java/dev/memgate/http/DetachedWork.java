package dev.memgate.http;

import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Starts and waits for work that goes on whether or not anybody waits. */
public final class DetachedWork {

    private DetachedWork() {}

    /** Starts the work, as a {@linkplain Steps step} of its own. The future gives null if the work ends with no value. */
    public static <T> CompletableFuture<T> start(Mono<T> work, ContextView context) {
        var outcome = new CompletableFuture<T>();
        Steps.inTurn(() -> work.subscribe(
                outcome::complete, outcome::completeExceptionally, () -> outcome.complete(null), Context.of(context)));
        return outcome;
    }

    /**
     * As {@link Mono#fromFuture(CompletableFuture, boolean)}, which logs an error if the work fails after its waiter has
     * left. An outcome that comes on any event loop is queued on the waiter's, so that a call stays on the loop
     * of its connection. One that comes on a worker stays there, since it may be large.
     */
    public static <T> Mono<T> outcomeOf(CompletableFuture<T> work) {
        return Mono.create(waiter -> {
            EventExecutor home = EventLoops.current();
            var unused = work.whenComplete((value, failure) -> {
                if (home == null || EventLoops.current() == null) {
                    tell(waiter, value, failure);
                } else {
                    home.execute(() -> tell(waiter, value, failure));
                }
            });
        });
    }

    private static <T> void tell(MonoSink<T> waiter, @Nullable T value, @Nullable Throwable failure) {
        if (failure == null) {
            waiter.success(value);
        } else {
            Throwable cause = failure.getCause();
            waiter.error(failure instanceof CompletionException && cause != null ? cause : failure);
        }
    }
}
