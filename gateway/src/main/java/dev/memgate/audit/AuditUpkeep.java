package dev.memgate.audit;

import dev.memgate.http.FailureReports;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** The audit log's background work. Each job is safe to run on every replica at once. */
@Component
class AuditUpkeep implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(AuditUpkeep.class);
    private static final Duration LAST_SEAL_PATIENCE = Duration.ofSeconds(5);

    private final AuditLog audit;
    private final AuditSealer sealer;
    private final AuditRetention retention;
    private final Clock clock;
    private volatile Instant sealedAt;
    private volatile @Nullable Disposable jobs;

    AuditUpkeep(
            AuditLog audit,
            AuditSealer sealer,
            AuditRetention retention,
            ChainCheckpoints checkpoints,
            Clock clock,
            MeterRegistry meters) {
        this.audit = audit;
        this.sealer = sealer;
        this.retention = retention;
        this.clock = clock;
        this.sealedAt = clock.instant();
        Gauge.builder(
                        "memgate.audit.seal.age",
                        () -> Duration.between(sealedAt, clock.instant()).toSeconds())
                .baseUnit("seconds")
                .register(meters);
        log.info(
                "The audit key's fingerprint is {}",
                checkpoints.key().verifyingKey().fingerprint());
    }

    @Override
    public void start() {
        Mono<Void> seal = sealer.seal().then(Mono.fromRunnable(() -> sealedAt = clock.instant()));
        jobs = Disposables.composite(
                every(Duration.ofSeconds(1), "Sealing", seal),
                every(Duration.ofMinutes(1), "Recording counts", audit.recordCounts()),
                every(Duration.ofMinutes(10), "Retention", retention.apply()));
    }

    @Override
    public void stop() {
        Disposable running = jobs;
        jobs = null;
        if (running != null) {
            running.dispose();
            logged("The last seal", audit.recordCounts().then(sealer.seal()).timeout(LAST_SEAL_PATIENCE))
                    .block();
        }
    }

    @Override
    public boolean isRunning() {
        return jobs != null;
    }

    /** Stops after the web server, whose last calls it seals. */
    @Override
    public int getPhase() {
        return 0;
    }

    private static Disposable every(Duration pause, String name, Mono<Void> job) {
        return Mono.delay(pause).then(logged(name, job)).repeat().subscribe();
    }

    private static Mono<Void> logged(String name, Mono<Void> job) {
        return job.doOnError(
                        failure -> log.warn("{} failed in the audit log: {}", name, FailureReports.describe(failure)))
                .onErrorComplete();
    }
}
