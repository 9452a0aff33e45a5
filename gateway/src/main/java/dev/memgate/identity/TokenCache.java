package dev.memgate.identity;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.FeedCache;
import dev.memgate.database.GroupCommit;
import dev.memgate.database.SqlParameters;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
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
    private static final int MAX_BATCH = 1_000;

    private record Lookup(String hash, AtomicReference<@Nullable TokenStatus> answer) {}

    private final DatabaseClient database;
    private final GroupCommit<Lookup> batches = new GroupCommit<>(MAX_BATCH, this::query);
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
        var lookup = new Lookup(hash, new AtomicReference<>());
        return batches.add(lookup)
                .onErrorMap(
                        Problem.class, full -> Problem.of(CallError.BUSY, "Too many tokens are waiting to be checked."))
                .then(Mono.fromSupplier(lookup.answer()::get));
    }

    private Mono<Void> query(List<Lookup> batch) {
        return database.sql(TokenStatus.SELECT + "WHERE x.hash" + SqlParameters.isIn(":hashes"))
                .bind("hashes", batch.stream().map(Lookup::hash).toArray(String[]::new))
                .mapProperties(TokenStatus.class)
                .all()
                .collectMap(TokenStatus::secretHash)
                .timeout(PATIENCE)
                .doOnNext(found -> batch.forEach(lookup -> lookup.answer().set(found.get(lookup.hash()))))
                .then();
    }
}
