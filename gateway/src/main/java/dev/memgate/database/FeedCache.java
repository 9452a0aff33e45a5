package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.http.DetachedWork;
import dev.memgate.http.Timeouts;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps each answer for as long as its version in the {@link ChangeFeed} stands. The version is taken before the load,
 * so an answer that raced with a change is never used again.
 *
 * <p>All who ask at once share one load, which runs outside their transactions and goes on if they leave. An empty
 * answer is kept, and a failure is not. An answer that is in use is loaded again before it grows too old, so that nobody
 * waits for that.
 */
public final class FeedCache<K, V> {

    /** A connection that has silently died would otherwise hold up all who ask. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Entry<V>(long version, CompletableFuture<Optional<V>> answer, long askedAt, AtomicBoolean renewing) {

        Entry(long version) {
            this(version, new CompletableFuture<>(), System.nanoTime(), new AtomicBoolean());
        }
    }

    private final ToLongFunction<K> versions;
    private final Function<K, Mono<V>> loader;
    private final long renewalNanos;
    private final Cache<K, Entry<V>> entries;

    /**
     * @param versions gives a number that rises whenever the answer for a key may have changed
     * @param longest bounds the harm of a change that nothing reports, such as a TRUNCATE
     */
    public FeedCache(ToLongFunction<K> versions, Function<K, Mono<V>> loader, int maxEntries, Duration longest) {
        this.versions = versions;
        this.loader = loader;
        this.renewalNanos = longest.toNanos() / 4 * 3;
        this.entries = CachedLookups.newCache()
                .maximumSize(maxEntries)
                .expireAfterWrite(longest)
                .build();
    }

    public Mono<V> get(K key) {
        return Mono.defer(() -> {
            CompletableFuture<Optional<V>> answer = lookUp(key);
            return isReady(answer)
                    ? Mono.justOrEmpty(answer.join())
                    : DetachedWork.outcomeOf(answer).flatMap(Mono::justOrEmpty);
        });
    }

    /** The answer if it is at hand and still holds, and otherwise null. */
    public @Nullable V ifKnown(K key) {
        Entry<V> known = current(key, versions.applyAsLong(key));
        return known != null && isReady(known.answer()) ? known.answer().join().orElse(null) : null;
    }

    /** Makes the next lookup load afresh, unless a load is already under way. */
    public void forgetIfLoaded(K key) {
        entries.asMap().computeIfPresent(key, (same, entry) -> entry.answer().isDone() ? null : entry);
    }

    /** The answer, or the load that will give it. */
    CompletableFuture<Optional<V>> lookUp(K key) {
        long version = versions.applyAsLong(key);
        Entry<V> known = current(key, version);
        if (known != null) {
            return known.answer();
        }
        var mine = new Entry<V>(version);
        Entry<V> kept = requireNonNull(
                entries.asMap().merge(key, mine, (rival, unused) -> rival.version() >= version ? rival : mine));
        if (kept.equals(mine)) {
            load(key).subscribe(mine.answer()::complete, failure -> {
                entries.asMap().remove(key, mine);
                mine.answer().completeExceptionally(failure);
            });
        }
        return kept.answer();
    }

    static boolean isReady(CompletableFuture<?> answer) {
        return answer.isDone() && !answer.isCompletedExceptionally();
    }

    private @Nullable Entry<V> current(K key, long version) {
        Entry<V> known = entries.getIfPresent(key);
        if (known == null || known.version() < version) {
            return null;
        }
        if (System.nanoTime() - known.askedAt() > renewalNanos
                && isReady(known.answer())
                && !known.renewing().getAndSet(true)) {
            var next = new Entry<V>(version);
            // If this fails, the old answer runs out, and whoever asks then is told why.
            load(key).onErrorComplete().subscribe(answer -> {
                next.answer().complete(answer);
                entries.asMap().replace(key, known, next);
            });
        }
        return known;
    }

    private Mono<Optional<V>> load(K key) {
        return Timeouts.after(PATIENCE, Mono.defer(() -> loader.apply(key)).singleOptional());
    }
}
