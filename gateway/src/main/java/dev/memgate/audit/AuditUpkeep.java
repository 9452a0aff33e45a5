package dev.memgate.audit;

import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import lombok.extern.slf4j.Slf4j;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The audit log's background work. Each job is safe to run on every replica at once. */
@Component
@Slf4j
class AuditUpkeep implements JobOwner {

    private final AuditLog audit;
    private final AuditInbox inbox;
    private final IndexMerger merger;
    private final AuditSealer sealer;
    private final AuditRetention retention;
    private final Clock clock;
    private volatile Instant sealedAt;
    private volatile long appendedAtLastSeal;

    AuditUpkeep(
            AuditLog audit,
            AuditInbox inbox,
            IndexMerger merger,
            AuditSealer sealer,
            AuditRetention retention,
            ChainCheckpoints checkpoints,
            Clock clock,
            MeterRegistry meters) {
        this.audit = audit;
        this.inbox = inbox;
        this.merger = merger;
        this.sealer = sealer;
        this.retention = retention;
        this.clock = clock;
        this.sealedAt = clock.instant();
        Supplier<Number> age = () -> Duration.between(sealedAt, clock.instant()).toSeconds();
        Gauge.builder("memgate.audit.seal.age", age).baseUnit("seconds").register(meters);
        VerifyingKey key = checkpoints.key().verifyingKey();
        log.info("The audit key's fingerprint is {}", key.fingerprint());
    }

    @Override
    public List<Job> jobs() {
        return List.of(
                Job.every(Duration.ofMinutes(1), "record counted audit events", audit::recordCounts)
                        .alsoAtShutdown(),
                Job.every(Duration.ofSeconds(1), "seal the audit log", this::seal)
                        .alsoAtShutdown(),
                Job.every(Duration.ofMillis(50), "seal a full batch of audit events", this::sealIfBatchIsFull),
                Job.every(Duration.ofSeconds(2), "merge the audit log's index", merger::merge)
                        .onReplicaElectedFor("audit index"),
                Job.every(Duration.ofMinutes(10), "apply the audit log's retention", retention::apply));
    }

    /** Under load, a second's events would be sealed in one burst that calls could feel. */
    private Mono<Void> sealIfBatchIsFull() {
        return inbox.appended() - appendedAtLastSeal < AuditSealer.BATCH ? Mono.empty() : seal();
    }

    private Mono<Void> seal() {
        appendedAtLastSeal = inbox.appended();
        return sealer.seal().then(Mono.fromRunnable(() -> sealedAt = clock.instant()));
    }
}
