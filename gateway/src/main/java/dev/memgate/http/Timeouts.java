package dev.memgate.http;

import static java.util.Objects.requireNonNull;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.SignalType;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Time limits for the path of every call. A recall has five, and they hardly ever run out. So they wait on a timer wheel,
 * where setting and cancelling one takes no lock and wakes no thread, as {@link Mono#timeout(Duration)} does.
 */
public final class Timeouts {

    private static final HashedWheelTimer WHEEL =
            new HashedWheelTimer(new DefaultThreadFactory("timeouts", true), 10, TimeUnit.MILLISECONDS);

    static {
        WHEEL.start();
    }

    private Timeouts() {}

    /** Cancels the work and fails with a {@link TimeoutException}, up to 10 ms after the limit. */
    public static <T> Mono<T> after(Duration limit, Mono<T> work) {
        return after(limit, work, TimeoutException::new);
    }

    public static <T> Mono<T> after(Duration limit, Mono<T> work, Supplier<Throwable> failure) {
        return checkedEvery(limit, periods -> true, work, failure);
    }

    /** After each period it asks whether the work is too slow, and passes the number of periods that have ended. */
    public static <T> Mono<T> checkedEvery(
            Duration period, LongPredicate isTooSlow, Mono<T> work, Supplier<Throwable> failure) {
        return Mono.create(waiter -> {
            var watch = new Watch<>(waiter, period, isTooSlow, failure);
            watch.checkAfter(1);
            waiter.onCancel(watch);
            work.subscribe(watch);
        });
    }

    @RequiredArgsConstructor
    private static final class Watch<T> extends BaseSubscriber<T> {

        private final MonoSink<T> waiter;
        private final Duration period;
        private final LongPredicate isTooSlow;
        private final Supplier<Throwable> failure;
        private final Executor home =
                Objects.<Executor>requireNonNullElse(EventLoops.current(), Schedulers.parallel()::schedule);
        private volatile @Nullable Timeout nextCheck;

        void checkAfter(long periods) {
            nextCheck =
                    WHEEL.newTimeout(due -> home.execute(() -> check(periods)), period.toNanos(), TimeUnit.NANOSECONDS);
        }

        private void check(long periods) {
            if (isDisposed()) {
                return;
            }
            if (isTooSlow.test(periods)) {
                cancel();
                waiter.error(failure.get());
            } else {
                checkAfter(periods + 1);
            }
        }

        @Override
        public Context currentContext() {
            return Context.of(waiter.contextView());
        }

        @Override
        protected void hookOnNext(T value) {
            waiter.success(value);
        }

        @Override
        protected void hookOnComplete() {
            waiter.success();
        }

        @Override
        protected void hookOnError(Throwable cause) {
            waiter.error(cause);
        }

        @Override
        protected void hookFinally(SignalType signal) {
            requireNonNull(nextCheck).cancel();
        }
    }
}
