package dev.memgate.database;

import dev.memgate.http.DetachedWork;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Lets a decision read several {@link FeedCache}s as plain code. With warm caches it runs once, and waits for nothing.
 * When an answer is missing, the decision is abandoned, and made again once that answer has been loaded.
 *
 * <pre>{@code
 * KnownAnswers.decide(known -> pools.resolve(caller, policies.of(team, known).policy(), tag, known));
 * }</pre>
 */
public final class KnownAnswers {

    private record Question(FeedCache<?, ?> cache, Object key) {}

    private static final class NotLoaded extends RuntimeException {

        private static final long serialVersionUID = 1L;

        final transient Mono<?> loading;

        NotLoaded(Mono<?> loading) {
            super(null, null, false, false);
            this.loading = loading;
        }
    }

    /** What this decision has waited for. It stands even if the cache has moved on, so the decision always ends. */
    private final Map<Question, Optional<?>> loaded = new HashMap<>();

    private KnownAnswers() {}

    /** Begins at once, not on subscription. The decision may run several times, so it must be safe to repeat. */
    public static <T> Mono<T> decide(Function<KnownAnswers, T> decision) {
        return new KnownAnswers().attempt(decision);
    }

    /** Empty where the cache's loader gives nothing. */
    @SuppressWarnings("unchecked") // An answer is filed under the cache that gave it.
    public <K, V> Optional<V> find(FeedCache<K, V> cache, K key) {
        Optional<V> answer = loaded.isEmpty() ? null : (Optional<V>) loaded.get(new Question(cache, key));
        if (answer != null) {
            return answer;
        }
        CompletableFuture<Optional<V>> lookup = cache.lookUp(key);
        if (FeedCache.isReady(lookup)) {
            return lookup.join();
        }
        throw new NotLoaded(
                DetachedWork.outcomeOf(lookup).doOnNext(found -> loaded.put(new Question(cache, key), found)));
    }

    /** For a cache whose loader always gives an answer. */
    public <K, V> V get(FeedCache<K, V> cache, K key) {
        return find(cache, key).orElseThrow();
    }

    private <T> Mono<T> attempt(Function<KnownAnswers, T> decision) {
        try {
            return Mono.just(decision.apply(this));
        } catch (NotLoaded missing) {
            return missing.loading.flatMap(answer -> attempt(decision));
        } catch (RuntimeException failure) {
            return Mono.error(failure);
        }
    }
}
