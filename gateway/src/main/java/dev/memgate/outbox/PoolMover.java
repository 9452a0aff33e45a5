package dev.memgate.outbox;

import static java.util.Objects.requireNonNull;

import dev.memgate.input.InputText;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartReceipts;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PoolMoves;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.local.LocalStoreWriter;
import dev.memgate.store.local.MovedParts;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Hands a moved side's text to the outbox, and drops the local copy once the upstream has processed it. It keeps
 * nothing in memory and never counts a side as finished, so a restart or a write that was under way loses nothing.
 */
@Component
@RequiredArgsConstructor
class PoolMover implements JobOwner {

    /** A move waits this long before it starts, so that every replica has seen that the pool's store has changed. */
    private static final Duration NOTICE = Duration.ofSeconds(5);

    private static final int PARTS_PER_TURN = 100;

    /** A move pauses when the team's backlog passes this, or half its limit, so that it never fills the backlog that captures need. */
    private static final int MAX_BACKLOG = 300;

    private final PoolMoves moves;
    private final MovedParts movedParts;
    private final LocalStoreWriter local;
    private final Pools pools;
    private final Policies policies;
    private final OutboxQueue queue;
    private final LedgerWriter ledger;
    private final PartReceipts receipts;
    private final Outbox outbox;
    private final TransactionalOperator transactions;

    private final Clock clock;

    @Override
    public List<Job> jobs() {
        return List.of(
                Job.every(Duration.ofSeconds(2), "move pools", this::turn).onReplicaElectedFor("moves"));
    }

    Mono<Void> turn() {
        return moves.sidesLeaving(clock.instant().minus(NOTICE))
                .collectList()
                .flatMapIterable(ids -> ids)
                .concatMap(pools::find)
                .filter(side -> !side.isLocal())
                .concatMapDelayError(side -> release(side).then(send(side)))
                .then();
    }

    private Mono<Void> release(PoolSide side) {
        return movedParts
                .spare(side, PARTS_PER_TURN)
                .collectList()
                .flatMap(ids -> local.remove(side, ids))
                .then();
    }

    private Mono<Void> send(PoolSide side) {
        return policies.of(side.teamId())
                .map(policy -> Math.min(MAX_BACKLOG, (policy.policy().limits().backlog() + 1) / 2))
                .zipWhen(
                        most -> queue.size(side.teamId(), most),
                        (most, queued) -> Math.min(PARTS_PER_TURN, most - queued))
                .flatMap(room -> movedParts.waiting(side, room).collectList())
                .filter(ids -> !ids.isEmpty())
                .flatMap(ids -> enqueue(side, ids).doOnSuccess(nothing -> outbox.committed(side)));
    }

    /** The documents are locked as a delete locks them, so one that is deleted meanwhile is never sent. */
    private Mono<Void> enqueue(PoolSide side, List<String> partIds) {
        Stream<String> documentIds = partIds.stream().map(id -> requireNonNull(PartEntry.documentOf(id)));
        return ledger.lock(documentIds.toList())
                .thenMany(Flux.fromIterable(partIds))
                .concatMap(id -> movedParts.take(side, id).flatMap(part -> enqueue(side, part)))
                .then()
                .as(transactions::transactional);
    }

    /** A part is blank when all its memories were forgotten. */
    private Mono<Void> enqueue(PoolSide side, OutgoingPart part) {
        List<String> id = List.of(part.id());
        return InputText.isBlank(part.content())
                ? receipts.deleted(id)
                : outbox.add(side, part).then(receipts.accepted(id));
    }
}
