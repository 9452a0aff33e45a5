package dev.memgate.database;

import io.r2dbc.spi.ConnectionFactory;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Transactions whose beginning cannot be cancelled: for a caller who gives up, it finishes and is rolled back. Spring
 * rolls back only what has begun, so the pool would otherwise take the connection back with BEGIN on its way, and the
 * next users would be told of writes that nobody commits.
 */
final class SafeTransactionManager implements ReactiveTransactionManager {

    private final ReactiveTransactionManager manager;

    SafeTransactionManager(ConnectionFactory connections) {
        this.manager = new R2dbcTransactionManager(connections);
    }

    @Override
    public Mono<ReactiveTransaction> getReactiveTransaction(@Nullable TransactionDefinition definition) {
        return manager.getReactiveTransaction(definition)
                .transform(Operators.<ReactiveTransaction, ReactiveTransaction>lift(
                        (source, caller) -> new Uncancellable<>(caller)));
    }

    @Override
    public Mono<Void> commit(ReactiveTransaction transaction) {
        return manager.commit(transaction);
    }

    @Override
    public Mono<Void> rollback(ReactiveTransaction transaction) {
        return manager.rollback(transaction);
    }

    /** Spring's operator rolls back a transaction that reaches it after it was cancelled. */
    private record Uncancellable<T>(CoreSubscriber<? super T> caller) implements CoreSubscriber<T> {

        @Override
        public void onSubscribe(Subscription source) {
            caller.onSubscribe(new Subscription() {
                @Override
                public void request(long count) {
                    source.request(count);
                }

                @Override
                public void cancel() {}
            });
        }

        @Override
        public void onNext(T value) {
            caller.onNext(value);
        }

        @Override
        public void onError(Throwable failure) {
            caller.onError(failure);
        }

        @Override
        public void onComplete() {
            caller.onComplete();
        }

        @Override
        public Context currentContext() {
            return caller.currentContext();
        }
    }
}
