package dev.memgate.identity;

import dev.memgate.http.FailureReports;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Notes when each token was last used, and writes the notes down in the background so that no call waits for it. */
@Component
@RequiredArgsConstructor
class TokenLastUses {

    private static final Logger log = LoggerFactory.getLogger(TokenLastUses.class);

    private final Map<UUID, Instant> unwritten = new ConcurrentHashMap<>();
    private final DatabaseClient database;

    void note(UUID tokenId, Instant now) {
        unwritten.put(tokenId, now);
    }

    @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
    Mono<Void> write() {
        return Mono.fromSupplier(() -> new TreeMap<>(unwritten))
                .filter(uses -> !uses.isEmpty())
                .flatMap(uses -> database.sql("""
                                UPDATE token SET last_used_at = greatest(last_used_at, used.at)
                                FROM unnest(:ids, :times) AS used (id, at) WHERE token.id = used.id""")
                        .bind("ids", uses.keySet().toArray(UUID[]::new))
                        .bind("times", uses.values().toArray(Instant[]::new))
                        .then()
                        .doOnSuccess(done -> uses.forEach(unwritten::remove)))
                .doOnError(
                        failure -> log.warn("Last uses of tokens not saved yet: {}", FailureReports.describe(failure)))
                .onErrorComplete();
    }
}
