package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.memgate.http.DetachedWork;
import dev.memgate.http.Timeouts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads through a cache, with one query for all who ask at once. */
public final class CachedLookups {

    /** An entry that is loading never expires, so a connection that has silently died would hold up all who ask. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private CachedLookups() {}

    /**
     * The query runs outside the asker's transaction and goes on if the asker leaves. A failure is not kept.
     *
     * <p>The loader must give exactly one value.
     */
    public static <K, V> Mono<V> shared(AsyncCache<K, V> cache, K key, Supplier<Mono<V>> loader) {
        return Mono.defer(() -> {
            CompletableFuture<V> known = cache.getIfPresent(key);
            if (known != null && known.isDone() && !known.isCompletedExceptionally()) {
                return Mono.just(known.join());
            }
            return DetachedWork.outcomeOf(known != null ? known : load(cache, key, loader))
                    .onErrorMap(
                            failure -> failure instanceof Quiet || failure.getCause() instanceof Quiet,
                            failure -> (failure instanceof Quiet quiet
                                            ? quiet
                                            : (Quiet) requireNonNull(failure.getCause()))
                                    .failure);
        });
    }

    /** Makes the lookups together, and joins their lists in order. Usually there is one, which needs no merging. */
    public static <T> Mono<List<T>> joined(List<Mono<List<T>>> lookups) {
        return lookups.size() == 1
                ? lookups.get(0)
                : Flux.mergeSequential(lookups).<List<T>>collect(ArrayList::new, List::addAll);
    }

    /** For the path of every call. It tidies up in the calling thread, which costs less than waking another to do it. */
    public static Caffeine<Object, Object> newCache() {
        return Caffeine.newBuilder().executor(Runnable::run);
    }

    private static <K, V> CompletableFuture<V> load(AsyncCache<K, V> cache, K key, Supplier<Mono<V>> loader) {
        var mine = new CompletableFuture<V>();
        CompletableFuture<V> theirs = cache.asMap().putIfAbsent(key, mine);
        if (theirs != null) {
            return theirs;
        }
        Timeouts.after(PATIENCE, Mono.defer(loader).single()).subscribe(mine::complete, failure -> {
            cache.asMap().remove(key, mine);
            mine.completeExceptionally(new Quiet(failure));
        });
        return mine;
    }

    /** Caffeine logs other failures with their message, which may quote a value. */
    private static final class Quiet extends TimeoutException {
        private static final long serialVersionUID = 1L;

        private final Throwable failure;

        Quiet(Throwable failure) {
            this.failure = failure;
        }
    }
}
