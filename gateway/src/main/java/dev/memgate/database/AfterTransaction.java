package dev.memgate.database;

import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** Runs an action once others can see what a transaction did. A cache told any sooner would load the old row again. */
public final class AfterTransaction {

    private AfterTransaction() {}

    /** Runs the action when the current transaction ends, however it ends; at once if there is none. */
    public static Mono<Void> run(Runnable action) {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .onErrorComplete(NoTransactionException.class)
                .filter(TransactionSynchronizationManager::isSynchronizationActive)
                .doOnNext(transaction -> transaction.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public Mono<Void> afterCompletion(int status) {
                        return Mono.fromRunnable(action);
                    }
                }))
                .switchIfEmpty(Mono.fromRunnable(action))
                .then();
    }
}
