package dev.memgate.identity;

import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Notes when each token was last used, and writes the notes down in the background so that no call waits for it. */
@Component
@RequiredArgsConstructor
class TokenLastUses implements JobOwner {

    private final Map<UUID, Instant> unwritten = new ConcurrentHashMap<>();
    private final DatabaseClient database;

    @Override
    public List<Job> jobs() {
        return List.of(Job.every(Duration.ofSeconds(5), "save when tokens were last used", this::write)
                .alsoAtShutdown());
    }

    void note(UUID tokenId, Instant now) {
        unwritten.put(tokenId, now);
    }

    Mono<Void> write() {
        return Mono.fromSupplier(() -> new TreeMap<>(unwritten))
                .filter(uses -> !uses.isEmpty())
                .flatMap(uses -> database.sql("""
                                UPDATE token SET last_used_at = greatest(last_used_at, used.at)
                                FROM unnest(:ids, :times) AS used (id, at) WHERE token.id = used.id""")
                        .bind("ids", uses.keySet().toArray(UUID[]::new))
                        .bind("times", uses.values().toArray(Instant[]::new))
                        .then()
                        .doOnSuccess(done -> uses.forEach(unwritten::remove)));
    }
}
