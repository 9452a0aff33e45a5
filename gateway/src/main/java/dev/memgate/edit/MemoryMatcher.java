package dev.memgate.edit;

import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.GuardedPassage;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.input.InputText;
import dev.memgate.ledger.ForgottenMemory;
import dev.memgate.ledger.MemoryId;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.limit.CallBill;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.WriteGrant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the memories and notes that a request to forget or correct means. */
@Component
@RequiredArgsConstructor
class MemoryMatcher {

    private static final int LOOKUPS_AT_ONCE = 4;
    private static final int MAX_MATCHES = 100;
    private static final int MAX_QUERY_LENGTH = 2000;

    /** Each id is an upstream call. More than these are first looked for in the side's list, at 100 a call. */
    private static final int FEW_IDS = 20;

    private static final ListRequest NEWEST =
            new ListRequest(MetadataFilter.NONE, ListRequest.Sort.CREATED_AT, false, 0, 2000, false);

    /** A text as it would have been stored, and as a store is asked for it. */
    record Wording(String stored, String fingerprint, String query) {}

    private final TextGuard guard;
    private final ReadableSides sides;
    private final DocumentFinder finder;
    private final GuardedReader reader;
    private final TextFingerprints fingerprints;

    static Optional<WriteGrant> rightTo(Call call, GuardedPassage memory) {
        return ChangeGrants.forRemoving(call, memory.side(), memory.author());
    }

    /** In the local store a memory is its own chunk. Upstream, the part that it came from has chunks that say the same. */
    static ForgottenMemory toForget(GuardedPassage memory) {
        return new ForgottenMemory(memory.idInStore(), memory.side().isLocal() ? null : memory.partId());
    }

    Wording wording(Call call, String text) {
        String stored = guard.asStored(call, text);
        return new Wording(stored, fingerprints.of(stored), query(call, text));
    }

    String query(Call call, String text) {
        return InputText.cut(guard.query(call, text), MAX_QUERY_LENGTH);
    }

    /** Those of the ids that name a memory which the caller can see, under the tag if there is one. */
    Flux<GuardedPassage> byId(Call call, @Nullable String tag, List<String> ids) {
        Map<Long, List<String>> bySide = ids.stream()
                .distinct()
                .flatMap(id -> Stream.ofNullable(MemoryId.parse(id)))
                .collect(Collectors.groupingBy(
                        MemoryId::sideId, Collectors.mapping(MemoryId::inStore, Collectors.toList())));
        Flux<ReadGrant> grants = tag == null
                ? Flux.fromIterable(bySide.keySet()).concatMap(side -> sides.byId(call, side))
                : sides.under(call, List.of(tag)).flatMapIterable(all -> all);
        return grants.concatMap(grant -> {
            List<String> wanted = bySide.getOrDefault(grant.side().id(), List.of());
            if (wanted.size() <= FEW_IDS || grant.side().isLocal()) {
                return complete(grant, wanted, List.of());
            }
            return reader.list(grant, Passage.Kind.MEMORY, NEWEST).flatMapMany(page -> {
                Set<String> listed =
                        page.items().stream().map(GuardedPassage::idInStore).collect(Collectors.toSet());
                return complete(
                        grant,
                        wanted.stream()
                                .filter(id -> listed.contains(id)
                                        || page.total() > page.items().size())
                                .toList(),
                        page.items());
            });
        });
    }

    /** The caller's to forget, with exactly this text. */
    Flux<GuardedPassage> memoriesSaying(Call call, List<ReadGrant> grants, Wording wording) {
        return Flux.fromIterable(InputText.isBlank(wording.query()) ? List.of() : grants)
                .flatMapSequential(grant -> search(grant, wording.query(), MetadataFilter.NONE))
                .flatMapIterable(hits -> hits)
                .filter(memory ->
                        memory.says(wording.stored()) && rightTo(call, memory).isPresent());
    }

    /** Grants, by id, for the documents that are nothing but this text and the caller's to delete. */
    Mono<Map<String, WriteGrant>> documentsSaying(Call call, List<ReadGrant> grants, Wording wording) {
        return finder.consistingOf(grants, wording.fingerprint()).map(found -> DocumentDeletions.rightsTo(call, found));
    }

    /** The caller's to forget, among what the store holds to be about the query. */
    Flux<GuardedPassage> about(Call call, ReadGrant grant, String query, int limit) {
        UUID member = call.caller().memberId();
        if (ChangeGrants.forRemoving(call, grant.side(), member).isEmpty() || InputText.isBlank(query)) {
            return Flux.empty();
        }
        // A store's matches name neither their author nor their part, so a search supplies those.
        boolean anyAuthor = ChangeGrants.forRemoving(call, grant.side(), null).isPresent();
        MetadataFilter author =
                anyAuthor ? MetadataFilter.NONE : MetadataFilter.is(ProvenanceStamp.MEMBER, member.toString());
        return search(grant, query, author)
                .filter(hits -> anyAuthor || !hits.isEmpty())
                .flatMapMany(hits -> {
                    Set<String> ranked =
                            hits.stream().map(GuardedPassage::idInStore).collect(Collectors.toSet());
                    return reader.matching(grant, query)
                            .flatMapIterable(matches -> matches)
                            .map(GuardedPassage::idInStore)
                            .filter(id -> anyAuthor || ranked.contains(id))
                            .take(limit)
                            .collectList()
                            .flatMapMany(ids -> complete(grant, ids, hits))
                            .filter(memory -> rightTo(call, memory).isPresent());
                });
    }

    private Mono<List<GuardedPassage>> search(ReadGrant grant, String query, MetadataFilter filter) {
        return reader.search(grant, SearchRequest.plain(query, SearchRequest.Mode.MEMORIES, MAX_MATCHES, 0, filter));
    }

    /** The memories with these ids that are not forgotten yet. Each that is not at hand with its part is fetched. */
    private Flux<GuardedPassage> complete(ReadGrant grant, List<String> ids, List<GuardedPassage> atHand) {
        Map<String, GuardedPassage> known = new HashMap<>();
        atHand.stream()
                .filter(memory -> memory.partId() != null)
                .forEach(memory -> known.put(memory.idInStore(), memory));
        return CallBill.expectUpstreamCalls(
                        grant.side().isLocal()
                                ? 0
                                : (int) ids.stream()
                                        .filter(id -> !known.containsKey(id))
                                        .count())
                .thenMany(Flux.fromIterable(ids))
                .flatMapSequential(
                        id -> Mono.justOrEmpty(known.get(id))
                                .switchIfEmpty(Mono.defer(() -> reader.memory(grant, id, false))),
                        LOOKUPS_AT_ONCE)
                .filter(memory -> !memory.isForgotten());
    }
}
