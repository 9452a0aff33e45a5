package dev.memgate.pool;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.memgate.database.CachedLookups;
import dev.memgate.database.SqlColumns;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

/**
 * Remembers sides, and that a side is not there, which is what many reads find. An absence holds until any side is made,
 * so one query notices another replica's first write, however many pools there are.
 */
final class SideCache<K> {

    /** Only a local side can change, by moving. */
    private static final Duration KEEP = Duration.ofMinutes(30);

    /** How long another replica's move or new side can go unnoticed. */
    private static final Duration KEEP_BRIEFLY = Duration.ofSeconds(2);

    private static final int MAX_CACHED = 200_000;

    /** A sum rather than the highest id, since ids are not committed in their order. */
    private static final String NEWEST_SIDES =
            "SELECT CAST(coalesce(sum(id), 0) AS bigint) AS mark FROM (SELECT id FROM side ORDER BY id DESC LIMIT 1000) newest";

    /** For an absent side, the mark is that of the newest sides before it was looked for. */
    private record Found(@Nullable PoolSide side, long mark) {

        boolean isLocal() {
            return side != null && side.store().equals(StoreNames.LOCAL);
        }
    }

    private final DatabaseClient database;
    private final Function<K, Mono<PoolSide>> loader;
    private final AsyncCache<String, Long> marks =
            CachedLookups.newCache().expireAfterWrite(KEEP_BRIEFLY).buildAsync();
    private final AsyncCache<K, Found> sides = CachedLookups.newCache()
            .maximumSize(MAX_CACHED)
            .expireAfter(Expiry.<K, Found>writing((key, found) -> found.isLocal() ? KEEP_BRIEFLY : KEEP))
            .buildAsync();

    SideCache(DatabaseClient database, Function<K, Mono<PoolSide>> loader) {
        this.database = database;
        this.loader = loader;
    }

    Mono<PoolSide> find(K key) {
        return lookUp(key)
                .flatMap(found -> found.side() != null ? Mono.just(found.side()) : confirmAbsence(key, found));
    }

    void put(K key, PoolSide side) {
        sides.synchronous().put(key, new Found(side, 0));
    }

    private Mono<PoolSide> confirmAbsence(K key, Found absent) {
        return mark().filter(mark -> mark != absent.mark()).flatMap(outdated -> {
            sides.synchronous().invalidate(key);
            return lookUp(key).mapNotNull(Found::side);
        });
    }

    private Mono<Found> lookUp(K key) {
        return CachedLookups.shared(
                sides,
                key,
                () -> mark().flatMap(mark ->
                        loader.apply(key).map(side -> new Found(side, mark)).defaultIfEmpty(new Found(null, mark))));
    }

    private Mono<Long> mark() {
        return CachedLookups.shared(
                marks,
                NEWEST_SIDES,
                () -> database.sql(NEWEST_SIDES)
                        .map(row -> SqlColumns.number(row, "mark"))
                        .one());
    }
}
