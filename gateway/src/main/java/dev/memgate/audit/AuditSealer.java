package dev.memgate.audit;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Moves events from the inbox to the end of the chain and signs it. Any replica may; a lock makes them take turns. */
@Component
@Slf4j
class AuditSealer {

    /** Enough events to share the cost of a signature and a transaction, and few enough to take some milliseconds. */
    static final int BATCH = 500;

    private final DatabaseClient database;
    private final TransactionalOperator transactions;
    private final AuditInbox inbox;
    private final SealedEvents events;
    private final ChainCheckpoints checkpoints;
    private final Clock clock;
    private final Counter tamperings;

    /** The furthest that this process has sealed. If somebody cuts the end off the tables, sealing still goes on from here. */
    private final AtomicReference<Head> furthest = new AtomicReference<>(Head.EMPTY);

    /** The end of the chain. The checkpoint is null when the chain is empty, or nothing genuine vouches for its end. */
    record Head(ChainLink link, @Nullable ChainCheckpoint checkpoint) {

        static final Head EMPTY = new Head(ChainLink.START, null);

        static Head of(ChainCheckpoint checkpoint) {
            return new Head(checkpoint.link(), checkpoint);
        }

        Head orFurther(Head other) {
            return other.link.seq() > link.seq() ? other : this;
        }
    }

    AuditSealer(
            DatabaseClient database,
            TransactionalOperator transactions,
            AuditInbox inbox,
            SealedEvents events,
            ChainCheckpoints checkpoints,
            Clock clock,
            MeterRegistry meters) {
        this.database = database;
        this.transactions = transactions;
        this.inbox = inbox;
        this.events = events;
        this.checkpoints = checkpoints;
        this.clock = clock;
        this.tamperings = meters.counter("memgate.audit.tamperings");
    }

    /** Seals every event that was committed before the call. Later ones are left, so that it ends under any load. */
    Mono<Void> seal() {
        return inbox.newest()
                .flatMapMany(newest -> sealBatch(newest).expand(more -> more ? sealBatch(newest) : Mono.empty()))
                .then();
    }

    Mono<Head> head() {
        return exclusively(readHead());
    }

    /** Runs in a transaction during which nobody else changes the chain. */
    <T> Mono<T> exclusively(Mono<T> work) {
        var patience = database.sql("SET LOCAL lock_timeout = '10s'");
        var lock = database.sql("SELECT pg_advisory_xact_lock(hashtextextended('memgate.audit.chain', 0))");
        return patience.then().then(lock.then()).then(work).as(transactions::transactional);
    }

    /** Gives whether more may be left to seal. */
    private Mono<Boolean> sealBatch(long upToId) {
        return exclusively(inbox.oldest(upToId, 2 * BATCH)
                        .filter(batch -> !batch.isEmpty())
                        .delayUntil(inbox::clear)
                        .zipWhen(
                                batch -> readHead().flatMap(head -> extend(head, batch)),
                                (batch, head) ->
                                        Map.entry(batch.get(batch.size() - 1).id(), head)))
                .doOnNext(done -> furthest.accumulateAndGet(done.getValue(), Head::orFurther))
                .map(done -> done.getKey() < upToId);
    }

    private Mono<Head> readHead() {
        Mono<Head> signed = checkpoints
                .last(ChainCheckpoint.SEALED, Long.MAX_VALUE)
                .map(Head::of)
                .defaultIfEmpty(Head.EMPTY);
        Mono<Head> stored = events.tip().map(link -> new Head(link, null)).defaultIfEmpty(Head.EMPTY);
        return signed.zipWith(
                stored,
                (vouched, tip) ->
                        requireNonNull(furthest.get()).orFurther(vouched).orFurther(tip));
    }

    private Mono<Head> extend(Head head, List<AuditInbox.Waiting> batch) {
        Instant now = clock.instant();
        var bodies = new ArrayList<String>();
        batch.stream()
                .filter(AuditInbox.Waiting::authentic)
                .forEach(row -> Collections.addAll(bodies, row.body().split("\n")));
        long forged = batch.stream().filter(row -> !row.authentic()).count();
        if (forged > 0) {
            bodies.add(tampering("event_not_genuine", "count", forged, now));
        }
        ChainCheckpoint last = head.checkpoint();
        if (last == null && head.link().seq() > 0) {
            bodies.add(tampering("chain_not_signed", "upTo", head.link().seq(), now));
        }

        long since = last == null ? head.link().seq() + 1 : last.since();
        return events.append(head.link(), bodies, now)
                .publishOn(Schedulers.boundedElastic())
                .flatMap(added -> checkpoints.seal(added.end(), since, added.segmentStart(), now))
                .map(Head::of);
    }

    private String tampering(String outcome, String fact, long value, Instant now) {
        tamperings.increment();
        log.error("The audit tables were changed from outside: {}, {} {}", outcome, fact, value);
        return EventFormat.body(AuditEvent.ofGateway("audit.seal", outcome, Map.of(fact, Long.toString(value))), now);
    }
}
