package dev.memgate.http;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import reactor.core.publisher.Mono;

/** Waits for work that goes on whether or not anybody waits. */
public final class DetachedWork {

    private DetachedWork() {}

    /** As {@link Mono#fromFuture(CompletableFuture, boolean)}, which logs an error if the work fails after its waiter has left. */
    public static <T> Mono<T> outcomeOf(CompletableFuture<T> work) {
        return Mono.create(waiter -> {
            var unused = work.whenComplete((value, failure) -> {
                if (failure == null) {
                    waiter.success(value);
                } else {
                    Throwable cause = failure.getCause();
                    waiter.error(failure instanceof CompletionException && cause != null ? cause : failure);
                }
            });
        });
    }
}
