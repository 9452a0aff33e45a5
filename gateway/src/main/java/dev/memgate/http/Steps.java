package dev.memgate.http;

import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Joins the steps of a call. */
public final class Steps {

    private Steps() {}

    /**
     * As {@code step.then(Mono.defer(next))}, for a step that has begun already and seldom has anything to wait for. When
     * it has not, the next is taken here and now, as a plain call.
     */
    public static <T> Mono<T> after(Mono<Void> step, Supplier<Mono<T>> next) {
        return isDone(step) ? next.get() : step.then(Mono.defer(next));
    }

    @SuppressWarnings("ReferenceEquality") // There is one empty Mono.
    public static boolean isDone(Mono<Void> step) {
        return step == Mono.<Void>empty();
    }
}
