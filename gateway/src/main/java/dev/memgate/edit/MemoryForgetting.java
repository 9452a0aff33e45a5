package dev.memgate.edit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.Disclosure;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.MemoryId;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.edit.MemoryMatcher.Claim;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.WriteGrant;
import dev.memgate.recall.PassageLists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private final ReadableSides views;
    private final Disclosure disclosure;
    private final DocumentDeletions deletions;
    private final LedgerWriter ledger;
    private final Outbox outbox;
    private final AuditedCommits commits;

    /** Also takes the id of a saved note, since that is the id which creating a memory returns. */
    public Mono<List<RemovalOutcome>> byId(Call call, String tag, List<String> ids, boolean dryRun) {
        List<String> noteIds =
                ids.stream().filter(id -> MemoryId.parse(id) == null).toList();
        Mono<List<RemovalOutcome>> notes =
                noteIds.isEmpty() ? Mono.just(List.of()) : deletions.notes(call, tag, noteIds, dryRun);
        return matcher.byId(call, tag, ids)
                .collectList()
                .flatMap(found -> forget(call, found, dryRun))
                .concatWith(notes)
                .flatMapIterable(outcomes -> outcomes)
                .filter(outcome -> !outcome.isMissing())
                .collectMap(RemovalOutcome::id)
                .map(outcomes -> ids.stream()
                        .distinct()
                        .map(id -> outcomes.getOrDefault(id, RemovalOutcome.refused(id, PassageLists.notFound())))
                        .toList());
    }

    /** For the document delete route, to which some plugins send the id of a search hit. */
    public Mono<RemovalOutcome> documentOrMemory(Call call, String id) {
        return deletions
                .byId(call, null, List.of(id))
                .map(outcomes -> outcomes.get(0))
                .flatMap(outcome -> !outcome.isMissing()
                        ? Mono.just(outcome)
                        : matcher.byId(call, null, List.of(id))
                                .collectList()
                                .flatMap(found -> forget(call, found, false))
                                .map(forgotten -> forgotten.isEmpty() ? outcome : forgotten.get(0)));
    }

    /** Forgets what has exactly this text and is the caller's to forget. Fails when there is nothing. */
    public Mono<RemovalOutcome> byContent(Call call, String tag, String content) {
        MemoryMatcher.Wording wording = matcher.wording(call, content);
        return views.select(call, List.of(tag), MetadataFilter.NONE)
                .flatMap(selection -> matcher.documentsSaying(call, selection, wording)
                        .flatMap(grants -> deletions.delete(call, grants))
                        .flatMap(deleted -> matcher.memoriesSaying(call, selection.views(), wording)
                                // What the ledger found is gone, whether or not the store can be asked for more.
                                .onErrorComplete(failure -> failure instanceof Problem && !deleted.isEmpty())
                                .filter(claim -> !deleted.contains(documentOf(claim)))
                                .collectList()
                                .flatMap(found -> forget(call, found, false))
                                .flatMapIterable(forgotten -> forgotten)
                                .concatWith(Flux.fromIterable(deleted).map(id -> new RemovalOutcome(id, "", null)))
                                .next()))
                .switchIfEmpty(Mono.error(PassageLists::notFound));
    }

    /** Forgets, or with a dry run only names, what the stores hold to be about the query. */
    public Mono<List<RemovalOutcome>> matching(Call call, String tag, String query, int limit, boolean dryRun) {
        String screened = matcher.query(call, query);
        return views.select(call, List.of(tag), MetadataFilter.NONE)
                .flatMapIterable(ReadableSides.Selection::views)
                .flatMapSequential(view -> matcher.about(call, view, screened))
                .take(limit)
                .collectList()
                .flatMap(found -> forget(call, found, dryRun));
    }

    Mono<List<RemovalOutcome>> forget(Call call, List<Claim> found, boolean dryRun) {
        List<RemovalOutcome> outcomes = new ArrayList<>();
        Map<Long, WriteGrant> grants = new TreeMap<>();
        Map<Long, List<String>> idsBySide = new HashMap<>();
        for (Claim claim : found) {
            WriteGrant grant = claim.grant();
            if (grant == null) {
                outcomes.add(RemovalOutcome.refused(claim.id(), DocumentFinder.notYours()));
                call.audit().count("refused.forbidden", 1);
                continue;
            }
            outcomes.add(new RemovalOutcome(
                    claim.id(),
                    disclosure.show(call, claim.view(), claim.fact()).text(),
                    null));
            grants.put(grant.side().id(), grant);
            idsBySide
                    .computeIfAbsent(grant.side().id(), side -> new ArrayList<>())
                    .add(claim.fact().id());
        }
        if (dryRun || grants.isEmpty()) {
            return Mono.just(outcomes);
        }
        outcomes.stream()
                .filter(RemovalOutcome::isDone)
                .forEach(outcome -> call.audit().changed(outcome.id()));
        Mono<List<RemovalOutcome>> work = Flux.fromIterable(grants.values())
                .concatMap(grant -> ledger.markForgotten(
                                grant.side(),
                                requireNonNull(idsBySide.get(grant.side().id())))
                        .collectList()
                        .flatMap(ids -> outbox.forget(grant, ids)))
                .then(Mono.just(outcomes));
        return commits.removing(call, grants.values(), work);
    }

    private static String documentOf(Claim claim) {
        String partId = claim.fact().partId();
        return partId == null ? "" : requireNonNullElse(PartEntry.documentOf(partId), "");
    }
}
