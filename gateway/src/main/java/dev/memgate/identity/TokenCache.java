package dev.memgate.identity;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.SqlParameters;
import dev.memgate.http.DetachedWork;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.ArrayList;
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

    private record Lookup(String hash, CompletableFuture<TokenStatus> answer) {}

    private final DatabaseClient database;
    private final BlockingQueue<Lookup> waiting = new ArrayBlockingQueue<>(MAX_WAITING);
    private final AtomicBoolean querying = new AtomicBoolean();
    private final FeedCache<String, TokenStatus> recent;

    TokenCache(DatabaseClient database, ChangeFeed changes) {
        this.database = database;
        this.recent =
                new FeedCache<>(hash -> changes.version(ChangeTopic.ACCESS), this::ask, 50_000, Duration.ofMinutes(1));
    }

    /** Empty if no token has that hash. */
    Mono<TokenStatus> of(String hash) {
        return recent.get(hash);
    }

    /** Null unless the answer is at hand. */
    @Nullable
    TokenStatus ifKnown(String hash) {
        return recent.ifKnown(hash);
    }

    private Mono<TokenStatus> ask(String hash) {
        var lookup = new Lookup(hash, new CompletableFuture<>());
        if (!waiting.offer(lookup)) {
            return Mono.error(Problem.of(CallError.BUSY, "Too many tokens are waiting to be checked."));
        }
        drain();
        return DetachedWork.outcomeOf(lookup.answer());
    }

    private void drain() {
        if (waiting.isEmpty() || !querying.compareAndSet(false, true)) {
            return;
        }
        var batch = new ArrayList<Lookup>();
        waiting.drainTo(batch, MAX_BATCH);
        database.sql(Token.SELECT + "WHERE k.hash" + SqlParameters.isIn(":hashes"))
                .bind("hashes", batch.stream().map(Lookup::hash).toArray(String[]::new))
                .mapProperties(TokenStatus.class)
                .all()
                .collectMap(TokenStatus::hash)
                .timeout(PATIENCE)
                .doFinally(signal -> {
                    querying.set(false);
                    drain();
                })
                .subscribe(
                        found -> batch.forEach(lookup -> lookup.answer().complete(found.get(lookup.hash()))),
                        failure -> batch.forEach(lookup -> lookup.answer().completeExceptionally(failure)));
    }
}
