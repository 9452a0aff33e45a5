package dev.memgate.edit;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.access.ReadableSides;
import dev.memgate.access.Verdict;
import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteKind;
import dev.memgate.outbox.Outbox;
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
    private final ReadableSides sides;
    private final DocumentParts parts;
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
        return byId(call, tag, ids, document -> document.entry().kind() == WriteKind.NOTE, dryRun);
    }

    /** Deletes all that the caller wrote under the tags, and nothing of a teammate's, even for an owner. */
    public Mono<Long> byTag(Call call, List<String> tags) {
        UUID member = call.caller().memberId();
        return sides.under(call, tags)
                .map(grants -> grants.stream()
                        .filter(grant -> ChangeGrants.forRemoving(call, grant.side(), member)
                                .isPresent())
                        .toList())
                .flatMap(grants -> Mono.defer(() -> finder.writtenBy(grants, member, DOCUMENTS_PER_COMMIT))
                        .flatMap(found -> delete(call, rightsTo(call, found)))
                        .repeat()
                        .takeUntil(Set::isEmpty)
                        .reduce(0L, (total, deleted) -> total + deleted.size()));
    }

    /** Grants, by id, for those of the documents that the caller may delete. */
    static Map<String, WriteGrant> rightsTo(Call call, List<FoundDocument> documents) {
        Map<String, WriteGrant> grants = new HashMap<>();
        documents.forEach(document -> ChangeGrants.forRemoving(
                        call, document.grant().side(), document.entry().memberId())
                .ifPresent(grant -> grants.put(document.id(), grant)));
        return grants;
    }

    /** Takes grants by document id, and gives the ids of those that were still there. */
    Mono<Set<String>> delete(Call call, Map<String, WriteGrant> grants) {
        return grants.isEmpty() ? Mono.just(Set.of()) : commits.removing(call, grants.values(), asStep(call, grants));
    }

    private Mono<Set<String>> asStep(Call call, Map<String, WriteGrant> grants) {
        return ledger.lock(grants.keySet())
                .map(DocumentEntry::id)
                .doOnNext(call.audit()::changed)
                .collect(Collectors.toSet())
                .delayUntil(ids -> ledger.markDeleted(ids, clock.instant())
                        .then(parts.live(ids).collect(Collectors.groupingBy(PartEntry::sideId)))
                        .flatMapIterable(Map::values)
                        .concatMap(ofSide -> outbox.remove(
                                requireNonNull(grants.get(ofSide.get(0).documentId())), ofSide)));
    }

    /** Documents that fail the test count as missing. */
    private Mono<List<RemovalOutcome>> byId(
            Call call, @Nullable String tag, List<String> ids, Predicate<FoundDocument> eligible, boolean dryRun) {
        return finder.candidates(call, tag, ids).flatMap(candidates -> {
            Map<String, WriteGrant> grants = new HashMap<>();
            Map<String, String> documentIds = new HashMap<>();
            Map<String, Problem> refusals = new HashMap<>();
            candidates.forEach((id, found) -> {
                try {
                    FoundDocument document =
                            DocumentFinder.only(found.stream().filter(eligible).toList());
                    grants.put(
                            document.id(),
                            ChangeGrants.forRemoving(
                                            call,
                                            document.grant().side(),
                                            document.entry().memberId())
                                    .orElseThrow(Verdict.NOT_THE_AUTHOR::toProblem));
                    documentIds.put(id, document.id());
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
                                    : RemovalOutcome.refused(id, refusals.getOrDefault(id, Verdict.HIDDEN.toProblem())))
                            .toList());
        });
    }
}
