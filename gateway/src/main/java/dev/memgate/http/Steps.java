package dev.memgate.http;

import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.EventExecutor;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/**
 * Joins the steps of a call.
 *
 * <p>The code and data of a whole recall do not fit in a core's caches. So a busy event loop does not take one call from
 * its socket to the next wait, and then the next call. It takes every call that is ready through one step, and then all of
 * them through the next. On an idle loop that is the same thing.
 */
public final class Steps {

    private Steps() {}

    /** Runs the step once the current event loop has done what it has waiting, and at once on any other thread. */
    public static void inTurn(Runnable step) {
        EventExecutor loop = EventLoops.current();
        if (loop == null) {
            step.run();
        } else {
            loop.execute(step);
        }
    }

    /** Gives the value {@linkplain #inTurn in turn}, so that what follows is a step of its own. */
    public static <T> Mono<T> passOn(T value) {
        return Mono.create(next -> inTurn(() -> next.success(value)));
    }

    /** Makes a connection's writes to its socket a step of their own. */
    public static void flushInTurn(Channel channel) {
        channel.pipeline()
                .addFirst(new FlushConsolidationHandler(
                        FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true));
    }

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
