package dev.memgate.database;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Commits entries in groups. One commit runs at a time, and those that arrive meanwhile make up the next, so an idle
 * gateway waits for nothing and a busy one pays for one disk flush per group.
 */
@RequiredArgsConstructor
public final class GroupCommit<E> {

    static final int MAX_WAITING = 10_000;

    private final int maxGroup;
    private final Function<List<E>, Mono<Void>> commit;
    private final Set<Ticket> waiting = new LinkedHashSet<>();
    private boolean committing;

    @RequiredArgsConstructor
    private final class Ticket {
        private final E entry;
        private final MonoSink<Void> outcome;
    }

    /** Completes once the entry is committed. Cancelling withdraws an entry that has not left yet. */
    public Mono<Void> add(E entry) {
        return Mono.create(outcome -> {
            var ticket = new Ticket(entry, outcome);
            if (enqueue(ticket)) {
                outcome.onCancel(() -> withdraw(ticket));
                commitNext();
            } else {
                outcome.error(Problem.of(CallError.BUSY, "Too many calls are waiting for the database."));
            }
        });
    }

    public synchronized int waiting() {
        return waiting.size();
    }

    private synchronized boolean enqueue(Ticket ticket) {
        return waiting.size() < MAX_WAITING && waiting.add(ticket);
    }

    private synchronized void withdraw(Ticket ticket) {
        waiting.remove(ticket);
    }

    private void commitNext() {
        List<Ticket> group = takeGroup();
        if (group.isEmpty()) {
            return;
        }
        // A subscription of its own: the group belongs to no one caller, nor to a caller's transaction.
        Mono.defer(() -> commit.apply(group.stream().map(ticket -> ticket.entry).toList()))
                .subscribe(
                        null,
                        failure -> finish(group, sink -> sink.error(failure)),
                        () -> finish(group, MonoSink::success));
    }

    private synchronized List<Ticket> takeGroup() {
        if (committing || waiting.isEmpty()) {
            return List.of();
        }
        committing = true;
        List<Ticket> group = waiting.stream().limit(maxGroup).toList();
        group.forEach(waiting::remove);
        return group;
    }

    private void finish(List<Ticket> group, Consumer<MonoSink<Void>> tell) {
        synchronized (this) {
            committing = false;
        }
        commitNext();
        group.forEach(ticket -> tell.accept(ticket.outcome));
    }
}
