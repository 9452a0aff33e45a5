package dev.memgate.edit;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.DocumentFinder.Target;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteKind;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.WriteGrant;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Deletes documents. They are hidden from the commit on, and the outbox sees to their stores. */
@Component
@RequiredArgsConstructor
public class DocumentDeletions {

    private static final int DOCUMENTS_PER_COMMIT = 200;

    private final DocumentFinder finder;
    private final ReadableSides views;
    private final Pools pools;
    private final VisibleDocuments documents;
    private final LedgerWriter ledger;
    private final Outbox outbox;
    private final AuditedCommits commits;
    private final Clock clock;

    /** Gives an outcome for each distinct id, in their order. */
    public Mono<List<RemovalOutcome>> byId(Call call, @Nullable String tag, List<String> ids) {
        return byId(call, tag, ids, document -> true, false);
    }

    /** For the routes that forget memories, which must not take a whole transcript. */
    Mono<List<RemovalOutcome>> notes(Call call, String tag, List<String> ids, boolean dryRun) {
        return byId(call, tag, ids, document -> document.kind() == WriteKind.NOTE, dryRun);
    }

    /** Deletes all that the caller wrote under the tags, and nothing of a teammate's, even for an owner. */
    public Mono<Long> byTag(Call call, List<String> tags) {
        UUID member = call.caller().memberId();
        return views.select(call, tags, MetadataFilter.NONE).flatMap(selection -> {
            Map<Long, WriteGrant> grants = new HashMap<>();
            selection
                    .sides()
                    .forEach(side -> pools.forChanging(call.caller(), side, member)
                            .ifPresent(grant -> grants.put(side.id(), grant)));
            List<PoolSide> sides =
                    grants.values().stream().map(WriteGrant::side).toList();
            return documents
                    .writtenBy(member, sides, DOCUMENTS_PER_COMMIT)
                    .collectMap(DocumentEntry::id, document -> requireNonNull(grants.get(document.sideId())))
                    .flatMap(found -> delete(call, found))
                    .repeat()
                    .takeUntil(Set::isEmpty)
                    .reduce(0L, (total, deleted) -> total + deleted.size());
        });
    }

    /** Documents that fail the test count as missing. */
    private Mono<List<RemovalOutcome>> byId(
            Call call, @Nullable String tag, List<String> ids, Predicate<DocumentEntry> eligible, boolean dryRun) {
        return finder.candidates(call, tag, ids).flatMap(candidates -> {
            Map<String, WriteGrant> grants = new HashMap<>();
            Map<String, String> documentIds = new HashMap<>();
            Map<String, Problem> refusals = new HashMap<>();
            candidates.forEach((id, found) -> {
                try {
                    Target target = DocumentFinder.only(found.stream()
                            .filter(one -> eligible.test(one.document()))
                            .toList());
                    grants.put(
                            target.document().id(),
                            finder.grant(call, target.view(), target.document().memberId()));
                    documentIds.put(id, target.document().id());
                } catch (Problem problem) {
                    refusals.put(id, problem);
                    call.audit().count("refused." + problem.error().code(), 1);
                }
            });
            return (dryRun ? Mono.just(grants.keySet()) : delete(call, grants))
                    .map(deleted -> ids.stream()
                            .distinct()
                            .map(id -> deleted.contains(documentIds.getOrDefault(id, ""))
                                    ? new RemovalOutcome(id, "", null)
                                    : RemovalOutcome.refused(id, refusals.getOrDefault(id, DocumentFinder.notFound())))
                            .toList());
        });
    }

    /** Takes grants by document id, and gives the ids of those that were still there. */
    Mono<Set<String>> delete(Call call, Map<String, WriteGrant> grants) {
        if (grants.isEmpty()) {
            return Mono.just(Set.of());
        }
        Mono<Set<String>> work = ledger.lock(grants.keySet())
                .map(DocumentEntry::id)
                .doOnNext(call.audit()::changed)
                .collect(Collectors.toSet())
                .delayUntil(ids -> ledger.markDeleted(ids, clock.instant())
                        .then(documents.parts(ids).collect(Collectors.groupingBy(PartEntry::sideId)))
                        .flatMapIterable(Map::values)
                        .concatMap(parts -> outbox.remove(
                                requireNonNull(grants.get(parts.get(0).documentId())), parts)));
        return commits.removing(call, grants.values(), work);
    }
}
