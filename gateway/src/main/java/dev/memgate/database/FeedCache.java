package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.http.DetachedWork;
import dev.memgate.http.Timeouts;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps each answer for as long as its version in the {@link ChangeFeed} stands. The version is taken before the load,
 * so an answer that raced with a change is never used again.
 *
 * <p>All who ask at once share one load, which runs outside their transactions and goes on if they leave. An empty
 * answer is kept, and a failure is not.
 */
public final class FeedCache<K, V> {

    /** A connection that has silently died would otherwise hold up all who ask. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Entry<V>(long version, CompletableFuture<V> answer) {
        boolean isReady() {
            return answer.isDone() && !answer.isCompletedExceptionally();
        }
    }

    private final ToLongFunction<K> versions;
    private final Function<K, Mono<V>> loader;
    private final Cache<K, Entry<V>> entries;

    /**
     * @param versions gives a number that rises whenever the answer for a key may have changed
     * @param longest bounds the harm of a change that nothing reports, such as a TRUNCATE
     */
    public FeedCache(ToLongFunction<K> versions, Function<K, Mono<V>> loader, int maxEntries, Duration longest) {
        this.versions = versions;
        this.loader = loader;
        this.entries = CachedLookups.newCache()
                .maximumSize(maxEntries)
                .expireAfterWrite(longest)
                .build();
    }

    public Mono<V> get(K key) {
        return Mono.defer(() -> {
            long version = versions.applyAsLong(key);
            Entry<V> known = entries.getIfPresent(key);
            Entry<V> entry = known != null && known.version() >= version ? known : load(key, version);
            return entry.isReady() ? Mono.justOrEmpty(entry.answer().join()) : DetachedWork.outcomeOf(entry.answer());
        });
    }

    /** The answer if it is at hand and still holds, and otherwise null. */
    public @Nullable V ifKnown(K key) {
        Entry<V> known = entries.getIfPresent(key);
        return known != null && known.isReady() && known.version() >= versions.applyAsLong(key)
                ? known.answer().join()
                : null;
    }

    /** Makes the next lookup load afresh, unless a load is already under way. */
    public void forgetIfLoaded(K key) {
        entries.asMap().computeIfPresent(key, (same, entry) -> entry.answer().isDone() ? null : entry);
    }

    private Entry<V> load(K key, long version) {
        var mine = new Entry<V>(version, new CompletableFuture<>());
        Entry<V> kept = requireNonNull(
                entries.asMap().merge(key, mine, (rival, unused) -> rival.version() >= version ? rival : mine));
        if (kept.equals(mine)) {
            Timeouts.after(PATIENCE, Mono.defer(() -> loader.apply(key)).singleOptional())
                    .subscribe(answer -> mine.answer().complete(answer.orElse(null)), failure -> {
                        entries.asMap().remove(key, mine);
                        mine.answer().completeExceptionally(failure);
                    });
        }
        return kept;
    }
}
