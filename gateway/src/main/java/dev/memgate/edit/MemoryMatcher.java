package dev.memgate.edit;

import dev.memgate.access.Disclosure;
import dev.memgate.access.MemoryId;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.input.InputText;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.Pools;
import dev.memgate.pool.WriteGrant;
import dev.memgate.recall.PassageLists;
import dev.memgate.recall.Recall;
import dev.memgate.store.Stores;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds what a request to forget or correct means, among the things that the caller may change. */
@Component
@RequiredArgsConstructor
class MemoryMatcher {

    private static final int LOOKUPS_AT_ONCE = 4;
    private static final int MAX_MATCHES = 100;
    private static final int MAX_QUERY_LENGTH = 2000;

    /** A memory. The grant is null when the caller can see it but may not change it. */
    record Claim(ReadGrant view, @Nullable WriteGrant grant, Profile.Fact fact, Metadata metadata) {

        String id() {
            return MemoryId.of(view.side(), fact.id());
        }
    }

    /** A text as it would have been stored, and as a store is asked for it. */
    record Wording(String stored, String fingerprint, String query) {}

    private final TextGuard guard;
    private final Pools pools;
    private final Stores stores;
    private final Recall recall;
    private final PassageLists passages;
    private final VisibleDocuments documents;
    private final TextFingerprints fingerprints;

    Wording wording(Call call, String text) {
        String stored = guard.asStored(call, text);
        return new Wording(stored, fingerprints.of(stored), query(call, text));
    }

    String query(Call call, String text) {
        return InputText.cut(guard.query(call, text), MAX_QUERY_LENGTH);
    }

    /** Those of the ids that name a memory which the caller can see and which is not forgotten yet. */
    Flux<Claim> byId(Call call, @Nullable String tag, List<String> ids) {
        return Flux.fromIterable(ids)
                .distinct()
                .flatMapSequential(id -> passages.find(call, tag, id, false), LOOKUPS_AT_ONCE)
                .filter(found -> !found.value().traits().isForgotten())
                .map(found -> claim(call, found.view(), found.value()));
    }

    /** Memories with exactly this text. */
    Flux<Claim> memoriesSaying(Call call, List<ReadGrant> views, Wording wording) {
        var search =
                SearchRequest.plain(wording.query(), SearchRequest.Mode.MEMORIES, MAX_MATCHES, 0, MetadataFilter.NONE);
        return Flux.fromIterable(InputText.isBlank(wording.query()) ? List.of() : views)
                .flatMapSequential(view -> recall.hits(call, view, search)
                        .flatMapIterable(hits -> hits)
                        .filter(hit -> hit.passage()
                                .text()
                                .strip()
                                .equals(wording.stored().strip()))
                        .map(hit -> claim(call, view, hit.passage())))
                .filter(claim -> claim.grant() != null);
    }

    /** Grants, by id, for the documents that are nothing but this text. */
    Mono<Map<String, WriteGrant>> documentsSaying(Call call, ReadableSides.Selection selection, Wording wording) {
        return documents
                .consistingOf(selection.sides(), wording.fingerprint())
                .collect(
                        HashMap::new,
                        (grants, document) -> selection.sides().stream()
                                .filter(side -> side.id() == document.sideId())
                                .flatMap(side -> pools.forChanging(call.caller(), side, document.memberId()).stream())
                                .forEach(grant -> grants.put(document.id(), grant)));
    }

    /** What the store holds to be about the query. */
    Flux<Claim> about(Call call, ReadGrant view, String query) {
        UUID member = call.caller().memberId();
        Optional<WriteGrant> grant = pools.forChanging(call.caller(), view.side(), member);
        if (grant.isEmpty() || InputText.isBlank(query)) {
            return Flux.empty();
        }
        Flux<Claim> matches = Mono.defer(() -> stores.reader(view.side()).matching(view.side(), query))
                .flatMapIterable(facts -> facts)
                .filter(fact -> Disclosure.isShown(view, fact))
                .map(fact -> new Claim(view, grant.get(), fact, Metadata.EMPTY));
        if (pools.forChanging(call.caller(), view.side(), null).isPresent()) {
            return matches;
        }
        // A store's matches name no author, so a search tells which of them are the caller's own.
        var own = SearchRequest.plain(
                query,
                SearchRequest.Mode.MEMORIES,
                MAX_MATCHES,
                0,
                MetadataFilter.is(ProvenanceStamp.MEMBER, member.toString()));
        return recall.hits(call, view, own)
                .flatMapIterable(hits -> hits)
                .filter(hit -> member.equals(authorOf(hit.passage())))
                .map(hit -> hit.passage().id())
                .collect(Collectors.toSet())
                .filter(ids -> !ids.isEmpty())
                .flatMapMany(
                        ids -> matches.filter(claim -> ids.contains(claim.fact().id())));
    }

    private Claim claim(Call call, ReadGrant view, Passage memory) {
        return new Claim(
                view,
                pools.forChanging(call.caller(), view.side(), authorOf(memory)).orElse(null),
                new Profile.Fact(memory.id(), memory.text(), Disclosure.partOf(memory)),
                memory.metadata().without(ProvenanceStamp::isReserved));
    }

    private static @Nullable UUID authorOf(Passage passage) {
        try {
            String member = passage.stamp(ProvenanceStamp.MEMBER);
            return member == null ? null : UUID.fromString(member);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
