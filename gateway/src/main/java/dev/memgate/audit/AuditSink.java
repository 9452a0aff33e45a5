package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.outbound.CollectorAddress;
import dev.memgate.outbound.OutboundHttp;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Pushes sealed events to a collector, in order and at least once. It reads the chain as an export does, so no call waits
 * for it, and its position moves only once the collector has confirmed a batch.
 */
@Component
@Slf4j
class AuditSink implements JobOwner {
    private static final int MAX_EVENTS = 500;
    /** After these, the replica checks that it is still the elected one. */
    private static final int BATCHES_PER_RUN = 50;
    /** Collectors commonly refuse a body of more than a megabyte. */
    private static final int MAX_CHARACTERS = 256 * 1024;

    private final @Nullable CollectorAddress collector;
    private final OutboundHttp outbound;
    private final SealedEvents chain;
    private final DatabaseClient database;
    private final Clock clock;
    private final AtomicLong lagSeconds = new AtomicLong();
    private final AtomicInteger lastStatus = new AtomicInteger(200);

    AuditSink(
            AuditSinkSettings settings,
            OutboundHttp outbound,
            SealedEvents chain,
            DatabaseClient database,
            Clock clock,
            MeterRegistry meters) {
        this.collector = settings.collector();
        this.outbound = outbound;
        this.chain = chain;
        this.database = database;
        this.clock = clock;
        Gauge.builder("memgate.audit.sink.lag", lagSeconds::get)
                .baseUnit("seconds")
                .register(meters);
    }

    /** Every replica measures, so that the lag shows even if none is pushing. */
    @Override
    public List<Job> jobs() {
        CollectorAddress to = collector;
        return to == null
                ? List.of()
                : List.of(
                        Job.every(
                                        Duration.ofSeconds(1),
                                        "push audit events to " + to,
                                        () -> push(to).expand(sent -> sent ? push(to) : Mono.empty())
                                                .take(BATCHES_PER_RUN)
                                                .then())
                                .onReplicaElectedFor("audit sink"),
                        Job.every(Duration.ofSeconds(2), "measure the audit sink's lag", this::measure));
    }

    /** Gives whether a batch was confirmed. */
    private Mono<Boolean> push(CollectorAddress to) {
        return unsent(MAX_EVENTS)
                .filter(events -> !events.isEmpty())
                .publishOn(Schedulers.boundedElastic())
                .flatMap(events -> send(to, events))
                .defaultIfEmpty(false);
    }

    private Mono<Boolean> send(CollectorAddress to, List<SealedEvents.Sealed> events) {
        var lines = new StringBuilder();
        int count = 0;
        while (count < events.size() && lines.length() < MAX_CHARACTERS) {
            SealedEvents.Sealed event = events.get(count++);
            lines.append(event.link().line(event.body())).append('\n');
        }
        long upTo = events.get(count - 1).link().seq();
        return to.post(outbound.web(), "application/x-ndjson", lines.toString().getBytes(UTF_8))
                .flatMap(status -> {
                    boolean confirmed = status / 100 == 2;
                    if (lastStatus.getAndSet(status) != status && !confirmed) {
                        log.warn(
                                "The audit collector at {} answers with status {}. The events will be sent again",
                                to,
                                status);
                    }
                    return confirmed ? advance(upTo).thenReturn(true) : Mono.just(false);
                });
    }

    private Mono<Void> advance(long seq) {
        return database.sql("""
                INSERT INTO audit_sink_position AS old (seq) VALUES (:seq)
                ON CONFLICT (only_row) DO UPDATE SET seq = greatest(old.seq, excluded.seq)""").bind("seq", seq).then();
    }

    private Mono<List<SealedEvents.Sealed>> unsent(int limit) {
        return database.sql("SELECT coalesce(max(seq), 0) FROM audit_sink_position")
                .mapValue(Long.class)
                .one()
                .flatMap(after -> chain.read(after, Long.MAX_VALUE, limit));
    }

    private Mono<Long> measure() {
        return unsent(1)
                .flatMapIterable(events -> events)
                .next()
                .map(event -> Instant.parse(
                        Json.MAPPER.readTree(event.body()).path("time").asString()))
                .map(oldest ->
                        Math.max(0, Duration.between(oldest, clock.instant()).toSeconds()))
                .defaultIfEmpty(0L)
                .doOnNext(lagSeconds::set);
    }
}
