package dev.memgate.identity;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.memgate.database.CachedLookups;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.http.DetachedWork;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.AccessChanges;
import dev.memgate.team.Leases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Looks tokens up by their hash. All the lookups that are waiting go into one query, and one query runs at a time, so a
 * flood of wrong tokens takes one database connection and good tokens travel in the same batches.
 */
@Component
class TokenCache {

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int MAX_WAITING = 10_000;
    private static final int MAX_BATCH = 1_000;

    private record Lookup(String hash, Leases.Lease lease, CompletableFuture<TokenStatus> answer) {}

    private final DatabaseClient database;
    private final Leases leases;
    private final BlockingQueue<Lookup> waiting = new ArrayBlockingQueue<>(MAX_WAITING);
    private final AtomicBoolean querying = new AtomicBoolean();
    private final Cache<String, Lookup> recent = CachedLookups.newCache()
            .expireAfterWrite(Leases.LONGEST)
            .maximumSize(50_000)
            .build();

    TokenCache(DatabaseClient database, AccessChanges changes, Leases leases) {
        this.leases = leases;
        this.database = database;
        changes.listen(recent::invalidateAll);
    }

    Mono<TokenStatus> of(String hash) {
        Lookup known = recent.getIfPresent(hash);
        return DetachedWork.outcomeOf((known != null && known.lease().holds() ? known : ask(hash)).answer());
    }

    /** Null unless the answer is at hand. */
    @Nullable
    TokenStatus ifKnown(String hash) {
        Lookup known = recent.getIfPresent(hash);
        return known != null
                        && known.lease().holds()
                        && known.answer().isDone()
                        && !known.answer().isCompletedExceptionally()
                ? known.answer().join()
                : null;
    }

    private Lookup ask(String hash) {
        var lookup = new Lookup(hash, leases.take(), new CompletableFuture<>());
        // Cached before it is queued: a change announced after its query began must find it there to drop.
        Lookup kept = requireNonNull(recent.asMap()
                .merge(hash, lookup, (rival, mine) -> rival.lease().holds() ? rival : mine));
        if (!kept.equals(lookup)) {
            return kept;
        }
        if (waiting.offer(lookup)) {
            drain();
        } else {
            fail(lookup, Problem.of(CallError.BUSY, "Too many tokens are waiting to be checked."));
        }
        return lookup;
    }

    private void drain() {
        if (waiting.isEmpty() || !querying.compareAndSet(false, true)) {
            return;
        }
        var batch = new ArrayList<Lookup>();
        waiting.drainTo(batch, MAX_BATCH);
        database.sql(Token.SELECT + "WHERE k.hash" + SqlParameters.isIn(":hashes"))
                .bind("hashes", batch.stream().map(Lookup::hash).toArray(String[]::new))
                .map(row -> Map.entry(SqlColumns.text(row, "hash"), TokenStatus.read(row)))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                .timeout(PATIENCE)
                .doFinally(signal -> {
                    querying.set(false);
                    drain();
                })
                .subscribe(
                        found -> batch.forEach(lookup ->
                                lookup.answer().complete(found.getOrDefault(lookup.hash(), TokenStatus.UNKNOWN))),
                        failure -> batch.forEach(lookup -> fail(lookup, failure)));
    }

    private void fail(Lookup lookup, Throwable failure) {
        recent.asMap().remove(lookup.hash(), lookup);
        lookup.answer().completeExceptionally(failure);
    }
}
