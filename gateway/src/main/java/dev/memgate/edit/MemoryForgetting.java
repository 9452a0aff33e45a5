package dev.memgate.edit;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.GuardedPassage;
import dev.memgate.access.ReadableSides;
import dev.memgate.access.Verdict;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.ledger.ForgottenMemory;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.MemoryId;
import dev.memgate.memory.Problem;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.WriteGrant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Forgets single memories. The document that one came from stays, unless it is nothing but that text. */
@Component
@RequiredArgsConstructor
public class MemoryForgetting {

    private final MemoryMatcher matcher;
    private final ReadableSides sides;
    private final DocumentDeletions deletions;
    private final LedgerWriter ledger;
    private final Outbox outbox;
    private final AuditedCommits commits;

    /** Also takes the id of a saved note, since that is the id which creating a memory returns. */
    public Mono<List<RemovalOutcome>> byId(Call call, String tag, List<String> ids, boolean dryRun) {
        List<String> noteIds =
                ids.stream().filter(id -> MemoryId.parse(id) == null).toList();
        return forget(call, matcher.byId(call, tag, ids), dryRun)
                .concatWith(noteIds.isEmpty() ? Mono.empty() : deletions.notes(call, tag, noteIds, dryRun))
                .flatMapIterable(outcomes -> outcomes)
                .filter(outcome -> !outcome.isMissing())
                .collectMap(RemovalOutcome::id)
                .map(outcomes -> ids.stream()
                        .distinct()
                        .map(id -> outcomes.getOrDefault(id, RemovalOutcome.refused(id, MemoryId.notFound())))
                        .toList());
    }

    /** For the document delete route, to which some plugins send the id of a search hit. */
    public Mono<RemovalOutcome> documentOrMemory(Call call, String id) {
        return deletions
                .byId(call, null, List.of(id))
                .map(outcomes -> outcomes.get(0))
                .flatMap(outcome -> !outcome.isMissing()
                        ? Mono.just(outcome)
                        : forget(call, matcher.byId(call, null, List.of(id)), false)
                                .map(forgotten -> forgotten.isEmpty() ? outcome : forgotten.get(0)));
    }

    /** Forgets what has exactly this text and is the caller's to forget. Fails when there is nothing. */
    public Mono<RemovalOutcome> byContent(Call call, String tag, String content) {
        MemoryMatcher.Wording wording = matcher.wording(call, content);
        return sides.under(call, List.of(tag))
                .flatMap(grants -> matcher.documentsSaying(call, grants, wording)
                        .flatMap(notes -> deletions.delete(call, notes))
                        .flatMap(deleted -> forgetRest(call, matcher.memoriesSaying(call, grants, wording), deleted)))
                .switchIfEmpty(Mono.error(MemoryId::notFound));
    }

    /** Gives the first outcome. What the ledger found is gone, whether or not the store can be asked for more. */
    private Mono<RemovalOutcome> forgetRest(Call call, Flux<GuardedPassage> memories, Set<String> deleted) {
        Flux<GuardedPassage> rest = memories.onErrorComplete(
                        failure -> failure instanceof Problem && !deleted.isEmpty())
                .filter(memory -> !deleted.contains(requireNonNullElse(memory.documentId(), "")));
        return forget(call, rest, false)
                .flatMapIterable(forgotten -> forgotten)
                .concatWith(Flux.fromIterable(deleted).map(id -> new RemovalOutcome(id, "", null)))
                .next();
    }

    /** Forgets, or with a dry run only names, what the stores hold to be about the query. */
    public Mono<List<RemovalOutcome>> matching(Call call, String tag, String query, int limit, boolean dryRun) {
        String screened = matcher.query(call, query);
        Flux<GuardedPassage> matches = sides.under(call, List.of(tag))
                .flatMapIterable(grants -> grants)
                .flatMapSequential(grant -> matcher.about(call, grant, screened, limit));
        return forget(call, matches.take(limit), dryRun);
    }

    private Mono<List<RemovalOutcome>> forget(Call call, Flux<GuardedPassage> memories, boolean dryRun) {
        return memories.collectList().flatMap(all -> call.toShow(() -> all)).flatMap(found -> {
            List<RemovalOutcome> outcomes = new ArrayList<>();
            // In the order of the sides, so that two calls cannot deadlock.
            Map<WriteGrant, List<ForgottenMemory>> bySide =
                    new TreeMap<>(Comparator.comparingLong(grant -> grant.side().id()));
            for (GuardedPassage memory : found) {
                WriteGrant grant = MemoryMatcher.rightTo(call, memory).orElse(null);
                if (grant == null) {
                    outcomes.add(RemovalOutcome.refused(memory.id(), Verdict.NOT_THE_AUTHOR.toProblem()));
                    call.audit().count("refused.forbidden", 1);
                } else {
                    outcomes.add(new RemovalOutcome(memory.id(), memory.reveal().text(), null));
                    bySide.computeIfAbsent(grant, side -> new ArrayList<>()).add(MemoryMatcher.toForget(memory));
                }
            }
            if (dryRun || bySide.isEmpty()) {
                return Mono.just(outcomes);
            }
            outcomes.stream()
                    .filter(RemovalOutcome::isDone)
                    .forEach(done -> call.audit().changed(done.id()));
            Flux<Void> work =
                    Flux.fromIterable(bySide.entrySet()).concatMap(side -> queue(side.getKey(), side.getValue()));
            return commits.removing(call, bySide.keySet(), work.then(Mono.just(outcomes)));
        });
    }

    /** Hides the memories and has their store told. It belongs in a transaction. */
    Mono<Void> queue(WriteGrant grant, List<ForgottenMemory> memories) {
        return ledger.markForgotten(grant.side(), memories).collectList().flatMap(ids -> outbox.forget(grant, ids));
    }
}
