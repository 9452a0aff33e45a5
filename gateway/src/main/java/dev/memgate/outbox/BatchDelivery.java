package dev.memgate.outbox;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.ledger.PartReceipts;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoreFailure;
import dev.memgate.store.StoreWriter;
import dev.memgate.store.Stores;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Takes one batch of a side's changes to its store and records the result. */
@Component
@RequiredArgsConstructor
@Slf4j
class BatchDelivery {

    /** A part under {@link SuspectParts suspicion} is retried at least this often, since the rest of its document waits. */
    private static final Duration SUSPECTS_BACKOFF = Duration.ofSeconds(4);

    private final OutboxQueue queue;
    private final Pools pools;
    private final OutboxPayloads payloads;
    private final Stores stores;
    private final SuspectParts suspects;
    private final PartReceipts receipts;
    private final ChangeFeed feed;
    private final TransactionalOperator transactions;
    private final OutboxSettings settings;
    private final MeterRegistry meters;
    private final Clock clock;

    /** Gives false when nothing was due. Fails when the store or the database did, leaving the changes queued. */
    Mono<Boolean> deliver(PoolSide side, int batchSize) {
        return queue.next(side.id(), batchSize)
                .filter(batch -> !batch.isEmpty())
                // Once a pool has moved, its changes belong to a lane of its new store.
                .filterWhen(
                        batch -> pools.find(side.id()).map(now -> now.store().equals(side.store())))
                .delayUntil(
                        batch -> Mono.defer(() -> send(side, batch)).onErrorResume(why -> recover(side, batch, why)))
                .hasElement();
    }

    private Mono<Void> send(PoolSide side, List<QueuedChange> batch) {
        StoreWriter writer = stores.writer(side);
        QueuedChange first = batch.get(0);
        List<String> targets = QueuedChange.targets(batch);
        return switch (first.operation()) {
            case ADD -> withParts(batch, parts -> writer.add(side, parts).then(delivered(side, batch)));
            case UPLOAD -> withParts(batch, parts -> upload(side, first, parts.get(0)));
            case REPLACE -> withParts(batch, parts -> replace(side, first, parts));
            case RELABEL ->
                receipts.deliveredAt(first.target())
                        .map(first::countedFrom)
                        .defaultIfEmpty(first)
                        .flatMap(change -> withParts(batch, parts -> relabel(side, change, parts.get(0))));
            case REMOVE ->
                findUploads(side, targets)
                        .then(receipts.byStoreId(targets))
                        .flatMap(partIds -> remove(side, batch, partIds));
            case FORGET ->
                writer.forget(side, targets).then(finishRemoval(side, batch, receipts.forgotten(side.id(), targets)));
        };
    }

    private Mono<Void> upload(PoolSide side, QueuedChange change, OutgoingPart part) {
        return stores.writer(side)
                .upload(side, part, change.sentAt() != null)
                .flatMap(storeId -> receipts.storedAs(change.target(), storeId))
                .then(delivered(side, List.of(change)));
    }

    private Mono<Void> withParts(List<QueuedChange> batch, Function<List<OutgoingPart>, Mono<Void>> action) {
        return queue.claim(batch).publishOn(Schedulers.boundedElastic()).flatMap(claimed -> {
            List<OutgoingPart> parts = new ArrayList<>();
            for (QueuedChange change : batch) {
                byte[] payload = claimed.get(change.id());
                if (payload != null) {
                    Optional<OutgoingPart> part = payloads.open(change.sideId(), change.target(), payload);
                    if (part.isEmpty()) {
                        return bury(change, "The queued copy is damaged and cannot be decrypted.");
                    }
                    parts.add(part.get());
                }
            }
            return parts.isEmpty() ? Mono.empty() : action.apply(parts);
        });
    }

    private Mono<Void> replace(PoolSide side, QueuedChange change, List<OutgoingPart> parts) {
        StoreWriter writer = stores.writer(side);
        return writer.remove(side, List.of(change.target()))
                .flatMap(outcomes -> outcomes.get(change.target()) == StoreWriter.Outcome.BUSY
                        ? waitForProcessing(change)
                        : writer.add(side, parts).then(delivered(side, List.of(change))));
    }

    private Mono<Void> relabel(PoolSide side, QueuedChange change, OutgoingPart part) {
        return receipts.byStoreId(List.of(change.target()))
                .flatMapIterable(Map::keySet)
                .concatMap(storeId -> stores.writer(side).relabel(side, storeId, part))
                .single()
                .flatMap(outcome -> isFinal(change, outcome)
                        ? finish(side, List.of(change), Mono.empty())
                        : waitForProcessing(change));
    }

    /** A store gives a file an id of its own, which is not known where the reply to the upload was lost. */
    private Mono<Void> findUploads(PoolSide side, List<String> partIds) {
        StoreWriter writer = stores.writer(side);
        return receipts.unconfirmedUploads(partIds)
                .flatMapIterable(unconfirmed -> unconfirmed)
                .concatMap(id -> writer.findUpload(side, id).flatMap(storeId -> receipts.storedAs(id, storeId)))
                .then();
    }

    private Mono<Void> remove(PoolSide side, List<QueuedChange> batch, Map<String, String> partByStoreId) {
        return stores.writer(side)
                .remove(side, List.copyOf(partByStoreId.keySet()))
                .flatMap(outcomes -> {
                    Map<String, StoreWriter.Outcome> byPart = new HashMap<>();
                    partByStoreId.forEach(
                            (id, part) -> byPart.put(part, outcomes.getOrDefault(id, StoreWriter.Outcome.BUSY)));
                    List<QueuedChange> gone = new ArrayList<>();
                    List<QueuedChange> later = new ArrayList<>();
                    batch.forEach(change -> (isFinal(change, byPart.get(change.target())) ? gone : later).add(change));
                    return finishRemoval(side, gone, receipts.deleted(QueuedChange.targets(gone)))
                            .then(queue.postpone(later, settings.longestBackoff()));
                });
    }

    /** A store can deny having a part that it has just taken, or that is still on its way there. */
    private boolean isFinal(QueuedChange change, StoreWriter.@Nullable Outcome outcome) {
        Instant sentAt = change.sentAt();
        boolean settled = sentAt == null || clock.instant().isAfter(sentAt.plus(settings.settleTime()));
        return outcome == StoreWriter.Outcome.DONE || (outcome == StoreWriter.Outcome.MISSING && settled);
    }

    private Mono<Void> waitForProcessing(QueuedChange change) {
        return clock.instant().isAfter(change.createdAt().plus(settings.processingTimeout()))
                ? bury(change, "The store did not finish processing the part, so it could not be changed.")
                : queue.postpone(List.of(change), settings.longestBackoff());
    }

    private Mono<Void> delivered(PoolSide side, List<QueuedChange> batch) {
        return Mono.defer(() -> {
            suspects.delivered(side, batch);
            List<String> partIds = QueuedChange.targets(batch);
            Mono<Void> receipt = side.isLocal()
                    ? receipts.deliveredAndProcessed(partIds)
                    : receipts.delivered(partIds, clock.instant().plus(settings.firstCheck()));
            return finish(side, batch, receipt);
        });
    }

    private Mono<Void> finishRemoval(PoolSide side, List<QueuedChange> done, Mono<Void> receipt) {
        return done.isEmpty()
                ? Mono.empty()
                : finish(side, done, receipt).doOnSuccess(nothing -> feed.hint(ChangeTopic.REMOVALS, side.id()));
    }

    private Mono<Void> finish(PoolSide side, List<QueuedChange> done, Mono<Void> receipt) {
        return queue.erase(done).then(receipt).as(transactions::transactional).doOnSuccess(nothing -> {
            feed.hint(ChangeTopic.SIDE_CONTENTS, side.id());
            count(done.get(0), "delivered", done.size());
        });
    }

    /** A failure is final only if the request itself is to blame. An outage, however long, costs no change. */
    private Mono<Void> recover(PoolSide side, List<QueuedChange> batch, Throwable failure) {
        if (failure instanceof Problem problem && problem.error() == CallError.UPSTREAM_REFUSED) {
            return batch.size() > 1 ? queue.separate(batch) : bury(batch.get(0), problem.message());
        }
        if (StoreFailure.BREAKER_OPEN.is(failure)
                || StoreFailure.CROWDED.is(failure)
                || (failure instanceof Problem problem && problem.error() == CallError.UPSTREAM_BUDGET_SPENT)) {
            // The store has not looked at the changes, so this was no attempt.
            return Mono.error(failure);
        }
        SuspectParts.Verdict verdict = suspects.failed(side, batch, failure);
        if (verdict == SuspectParts.Verdict.GUILTY) {
            return bury(batch.get(0), "The store failed on this part every time, while it took others.");
        }
        count(batch.get(0), "postponed", batch.size());
        Duration longest = settings.longestBackoff();
        Mono<Void> later = verdict == SuspectParts.Verdict.SUSPECT
                ? queue.separate(batch).then(queue.postpone(batch, Collections.min(List.of(SUSPECTS_BACKOFF, longest))))
                : queue.postpone(batch, longest);
        return later.then(Mono.error(failure));
    }

    private Mono<Void> bury(QueuedChange change, String reason) {
        Mono<Void> receipt = change.operation().carriesText() ? receipts.failed(change.target(), reason) : Mono.empty();
        return transactions
                .transactional(queue.bury(change, reason).then(receipt))
                .doOnSuccess(nothing -> {
                    count(change, "dead", 1);
                    log.warn("Change {} is a dead letter: {}", change.id(), reason);
                });
    }

    private void count(QueuedChange example, String outcome, int changes) {
        String operation = example.operation().name().toLowerCase(Locale.ROOT);
        meters.counter("memgate.outbox.changes", "operation", operation, "outcome", outcome)
                .increment(changes);
    }
}
