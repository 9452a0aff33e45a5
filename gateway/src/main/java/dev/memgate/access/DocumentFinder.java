package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.MemoryId;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.CallError;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Page;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.TagKind;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Finds documents in the ledger, on granted sides only. One that the caller may not read, or that is deleted or in
 * quarantine, looks like one that is not there.
 */
@Component
@RequiredArgsConstructor
public class DocumentFinder {

    private final VisibleDocuments documents;
    private final ReadableSides sides;
    private final GuardedReader reader;
    private final TextGuard guard;

    /** Fails unless the id names exactly one document. */
    public Mono<FoundDocument> one(Call call, @Nullable String tag, String id) {
        return candidates(call, tag, List.of(id)).map(found -> only(found.getOrDefault(id, List.of())));
    }

    /**
     * For each id, the document with that id, or else the caller's own with that custom id.
     *
     * @param tag where the dialect names one, the document must lie in its pools
     */
    public Mono<Map<String, List<FoundDocument>>> candidates(Call call, @Nullable String tag, Collection<String> ids) {
        Map<String, String> screened = new HashMap<>();
        ids.forEach(id -> screened.put(id, guard.name(id)));
        return documents
                .named(call.caller(), screened.values())
                .collectList()
                .flatMap(named -> (tag != null
                                ? sides.under(call, List.of(tag))
                                : Flux.fromIterable(named)
                                        .map(DocumentEntry::sideId)
                                        .distinct()
                                        .concatMap(side -> sides.byId(call, side))
                                        .collectList())
                        .map(grants -> within(grants, named)))
                .map(found -> {
                    Map<String, List<FoundDocument>> byName = new HashMap<>();
                    screened.forEach((id, name) -> byName.put(id, matching(call, found, name)));
                    return byName;
                });
    }

    /** Also takes the id of a memory, since that is what a search gives, and finds the document that it came from. */
    public Mono<FoundDocument> ofAnyId(Call call, String id) {
        MemoryId memory = MemoryId.parse(id);
        Mono<String> documentId = memory == null
                ? Mono.just(id)
                : sides.byId(call, memory.sideId())
                        .flatMap(grant -> reader.memory(grant, memory.inStore(), false))
                        .mapNotNull(GuardedPassage::documentId);
        return documentId.switchIfEmpty(Mono.error(Verdict.HIDDEN::toProblem)).flatMap(found -> one(call, null, found));
    }

    /** By id, those of the documents that the caller may read. For an owner, that includes what waits for review. */
    public Mono<Map<String, FoundDocument>> withReviews(Call call, Collection<String> ids) {
        return documents
                .named(call.caller(), ids)
                .filter(entry -> ids.contains(entry.id()))
                .collectList()
                .flatMap(named -> Flux.fromIterable(named)
                        .map(DocumentEntry::sideId)
                        .distinct()
                        .concatMap(side -> sides.forReview(call, side).switchIfEmpty(sides.byId(call, side)))
                        .collectList()
                        .map(grants -> within(grants, named).stream()
                                .collect(Collectors.toMap(FoundDocument::id, found -> found))));
    }

    public static FoundDocument only(List<FoundDocument> candidates) {
        if (candidates.isEmpty()) {
            throw Verdict.HIDDEN.toProblem();
        }
        if (candidates.size() > 1) {
            throw Problem.of(CallError.AMBIGUOUS_ID, "You have more than one document with that custom id.");
        }
        return candidates.get(0);
    }

    /**
     * Plugins list a checkout's path tag and put the newest few into the prompt as project knowledge. Where that tag leads
     * to a shared pool, the transcripts on the member's side of the pool must not take those places.
     */
    public Mono<Page<FoundDocument>> page(List<ReadGrant> grants, ListRequest listing) {
        boolean asContext = grants.stream().allMatch(grant -> TagKind.of(grant.tag()) == TagKind.PATH)
                && grants.stream().anyMatch(grant -> !grant.side().pool().startsWith("private:"));
        List<String> notesOf = asContext ? grants.stream().map(ReadGrant::tag).toList() : List.of();
        return grants.isEmpty()
                ? Mono.just(new Page<>(List.of(), 0))
                : documents
                        .page(sidesOf(grants), listing, notesOf)
                        .map(page -> new Page<>(within(grants, page.items()), page.total()));
    }

    /** The oldest of those that were made after the document, or with null of all. Superseded ones count too. */
    public Mono<List<FoundDocument>> after(List<ReadGrant> grants, @Nullable String documentId, int limit) {
        return within(grants, documents.after(sidesOf(grants), documentId, limit));
    }

    /** Those with a part that the store has not finished, newest first. */
    public Mono<List<FoundDocument>> unfinished(List<ReadGrant> grants, int limit) {
        return within(grants, documents.unfinished(sidesOf(grants), limit));
    }

    /** Those that consist of exactly one write of the text with this fingerprint. */
    public Mono<List<FoundDocument>> consistingOf(List<ReadGrant> grants, String fingerprint) {
        return within(grants, documents.consistingOf(sidesOf(grants), fingerprint));
    }

    /** The oldest of those that the member began. */
    public Mono<List<FoundDocument>> writtenBy(List<ReadGrant> grants, UUID memberId, int limit) {
        return within(grants, documents.writtenBy(memberId, sidesOf(grants), limit));
    }

    public Mono<List<VisibleDocuments.TagUse>> tags(List<ReadGrant> grants) {
        return documents.tags(sidesOf(grants)).collectList();
    }

    /** The grants, the one whose side has the newest document first. */
    public Mono<List<ReadGrant>> newestFirst(List<ReadGrant> grants) {
        Map<Long, ReadGrant> bySide = bySide(grants);
        return documents.newestFirst(sidesOf(grants)).mapNotNull(bySide::get).collectList();
    }

    private static Mono<List<FoundDocument>> within(List<ReadGrant> grants, Flux<DocumentEntry> entries) {
        return entries.collectList().map(all -> within(grants, all));
    }

    private static List<FoundDocument> within(List<ReadGrant> grants, List<DocumentEntry> entries) {
        Map<Long, ReadGrant> bySide = bySide(grants);
        return entries.stream()
                .flatMap(entry ->
                        Stream.ofNullable(bySide.get(entry.sideId())).map(grant -> new FoundDocument(entry, grant)))
                .toList();
    }

    private static Map<Long, ReadGrant> bySide(List<ReadGrant> grants) {
        return grants.stream().collect(Collectors.toMap(grant -> grant.side().id(), grant -> grant));
    }

    private static List<PoolSide> sidesOf(List<ReadGrant> grants) {
        return grants.stream().map(ReadGrant::side).toList();
    }

    private static List<FoundDocument> matching(Call call, List<FoundDocument> found, String name) {
        List<FoundDocument> byId =
                found.stream().filter(document -> document.id().equals(name)).toList();
        return !byId.isEmpty()
                ? byId
                : found.stream()
                        .filter(document -> name.equals(document.entry().customId())
                                && document.entry()
                                        .memberId()
                                        .equals(call.caller().memberId()))
                        .toList();
    }
}
