package dev.memgate.store.adopted;

import static java.util.Objects.requireNonNull;

import dev.memgate.ledger.AdoptedDocuments;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.StoreReader;
import dev.memgate.store.StoredPart;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.store.UpstreamNamespaces.Held;
import dev.memgate.store.UpstreamNamespaces.Place;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Reads adopted sides. Their documents bear no stamps, so this adds them from the ledger, and callers need not tell the difference. */
@Component
@Qualifier("adopted")
@RequiredArgsConstructor
final class AdoptedStore implements StoreReader {

    private static final int AT_ONCE = 4;
    private static final int MAX_HITS = 100;

    /** Up to this many documents are fetched one by one. More are first looked for in the list. */
    private static final int FEW = 2;

    private final @Qualifier("supermemory") StoreReader upstream;
    private final UpstreamNamespaces namespaces;
    private final AdoptedDocuments ledger;
    private final PersonalDocumentWatch watch;

    @Override
    public Mono<List<SearchHit>> search(PoolSide side, SearchRequest search) {
        var within = DocumentFilter.of(search.filter());
        SearchRequest asked = within.documentIds().isEmpty()
                ? search
                : search.withFilter(within.rest()).withLimit(MAX_HITS);
        return watch.over(side, upstream.search(side, asked), Mono.just(List.of()))
                .flatMap(hits -> stampedHits(side, hits))
                .map(hits -> hits.filter(hit -> within.covers(hit.passage()))
                        .limit(search.limit())
                        .toList());
    }

    private Mono<Stream<SearchHit>> stampedHits(PoolSide side, List<SearchHit> hits) {
        List<Passage> passages = hits.stream().map(SearchHit::passage).toList();
        return attribution(side, passages)
                .map(attribution -> hits.stream()
                        .filter(hit -> attribution.admits(hit.passage()))
                        .map(hit -> new SearchHit(attribution.stamp(hit.passage()), hit.score())));
    }

    @Override
    public Mono<Profile> profile(PoolSide side, MetadataFilter filter, List<String> buckets) {
        return watch.over(side, upstream.profile(side, filter, buckets), Mono.just(Profile.EMPTY));
    }

    @Override
    public Mono<Page<Passage>> list(PoolSide side, Passage.Kind kind, ListRequest listing) {
        var within = DocumentFilter.of(listing.filter());
        Mono<Page<Passage>> nothing = Mono.just(new Page<>(List.of(), 0));
        if (!within.documentIds().isEmpty()) {
            return watch.over(side, ofDocuments(side, kind, listing, within.documentIds()), nothing);
        }
        return watch.over(side, upstream.list(side, kind, listing), nothing)
                .flatMap(page -> stamped(side, page.items()).map(items -> new Page<>(items, page.total())));
    }

    @Override
    public Mono<Passage> memory(PoolSide side, String id, boolean includeRelated) {
        return watch.over(side, upstream.memory(side, id, includeRelated), Mono.empty())
                .flatMap(memory -> stamped(side, List.of(memory)))
                .flatMap(found -> Mono.justOrEmpty(found.stream().findFirst()));
    }

    @Override
    public Mono<List<Profile.Fact>> matching(PoolSide side, String query) {
        return watch.over(side, upstream.matching(side, query), Mono.just(List.of()));
    }

    @Override
    public Mono<List<StoredPart>> parts(PoolSide side, List<String> partIds, boolean includeContent) {
        Mono<List<StoredPart>> parts = ledger.ofParts(side, partIds)
                .flatMapMany(ids -> held(side, ids, includeContent)
                        .map(held -> asPart(held.body(), requireNonNull(ids.get(held.id())), includeContent)))
                .collectList();
        // The ledger does not know these documents' sizes, so any of them may be slow to screen.
        return watch.over(side, parts, Mono.just(List.of())).publishOn(Schedulers.boundedElastic());
    }

    private static StoredPart asPart(StoredPart body, String partId, boolean includeContent) {
        return body.withId(partId).withContent(includeContent ? body.content() : null);
    }

    /** No filter finds documents by id. Those of one request are usually neighbours, so a page or two holds them. */
    private Flux<Held> held(PoolSide side, Map<String, String> partIds, boolean includeContent) {
        Place place = Place.of(side);
        Set<String> missing = ConcurrentHashMap.newKeySet();
        missing.addAll(partIds.keySet());
        return ledger.rank(side, partIds.values())
                .flatMapMany(rank -> Flux.range((int) (rank / UpstreamNamespaces.MAX_PAGE), 2))
                .concatMap(page -> missing.size() <= FEW
                        ? Flux.empty()
                        : listed(place, page, includeContent).filter(held -> missing.remove(held.id())))
                .concatWith(Flux.fromIterable(missing).flatMap(id -> namespaces.document(place, id), AT_ONCE));
    }

    private Flux<Held> listed(Place place, int page, boolean includeContent) {
        int size = UpstreamNamespaces.MAX_PAGE;
        return (includeContent
                        ? namespaces.documentsWithContent(place, page, size)
                        : namespaces.documents(place, page, size))
                .flatMapIterable(Page::items)
                .filter(held -> !includeContent || held.body().content() != null);
    }

    private Mono<Page<Passage>> ofDocuments(
            PoolSide side, Passage.Kind kind, ListRequest listing, Set<String> documentIds) {
        Predicate<Passage> wanted =
                passage -> listing.includeForgotten() || !passage.traits().isForgotten();
        return ledger.ofDocuments(side, documentIds)
                .flatMapIterable(Map::entrySet)
                .flatMapSequential(ids -> passages(side, kind, ids.getKey(), ids.getValue()), AT_ONCE)
                .filter(wanted)
                .collectList()
                .map(all -> {
                    Stream<Passage> page = all.stream().skip(listing.offset()).limit(listing.limit());
                    return new Page<>(page.toList(), all.size());
                });
    }

    private Flux<Passage> passages(PoolSide side, Passage.Kind kind, String upstreamId, String partId) {
        return namespaces
                .passages(Place.of(side), upstreamId, kind)
                .flatMapIterable(passages -> passages)
                .map(passage -> LedgerAttribution.from(passage, partId));
    }

    private Mono<List<Passage>> stamped(PoolSide side, List<Passage> passages) {
        return attribution(side, passages)
                .map(attribution -> passages.stream()
                        .filter(attribution::admits)
                        .map(attribution::stamp)
                        .toList());
    }

    private Mono<LedgerAttribution> attribution(PoolSide side, List<Passage> passages) {
        return ledger.partIds(side, LedgerAttribution.sourceIds(passages))
                .map(partIds -> new LedgerAttribution(side.isShared(), partIds));
    }
}
