package dev.memgate.recall;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.DocumentFinder.Target;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Page;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Pools;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Gets and lists documents. The ledger says what there is, so queued documents are seen and deleted ones are not. */
@Component
@RequiredArgsConstructor
public class DocumentCatalogue {

    private static final int MAX_UNFINISHED = 100;

    private final ReadableSides views;
    private final DocumentFinder finder;
    private final VisibleDocuments documents;
    private final Pools pools;
    private final DocumentAssembler contents;

    public Mono<Document> get(Call call, @Nullable String tag, String id) {
        return finder.one(call, tag, id).flatMap(target -> contents.whole(call, target));
    }

    /**
     * The text of the documents that a search found, by id, as far as one reply can hold it. The hits are worth having
     * without it, so what cannot be had only makes the answer partial.
     */
    public Mono<Map<String, String>> texts(Call call, List<String> ids) {
        Map<String, String> texts = new HashMap<>();
        return finder.candidates(call, null, ids)
                .map(found -> ids.stream()
                        .flatMap(id -> found.getOrDefault(id, List.of()).stream())
                        .toList())
                .flatMap(found -> contents.listed(call, found, true))
                .onErrorComplete(Problem.class)
                .flatMapIterable(found -> found)
                .filter(document -> document.content() != null)
                .doOnNext(document -> texts.put(document.id(), requireNonNull(document.content())))
                .then(Mono.fromSupplier(() -> {
                    if (texts.size() < ids.size()) {
                        call.audit().markPartial();
                    }
                    return texts;
                }));
    }

    public Mono<Page<Document>> list(Call call, List<String> tags, ListRequest listing, boolean includeContent) {
        return views.select(call, tags, listing.filter()).flatMap(selection -> {
            if (selection.views().isEmpty()) {
                return Mono.just(new Page<>(List.of(), 0));
            }
            return documents
                    .page(selection.sides(), listing.withFilter(selection.filter()))
                    .flatMap(page -> {
                        Map<Long, ReadGrant> bySide = new HashMap<>();
                        selection.views().forEach(view -> bySide.put(view.side().id(), view));
                        List<Target> found = page.items().stream()
                                .map(document -> new Target(document, requireNonNull(bySide.get(document.sideId()))))
                                .toList();
                        return contents.listed(call, found, includeContent)
                                .map(listed -> new Page<>(listed, page.total()));
                    });
        });
    }

    /** The caller's view of what is still on its way, from the ledger alone. */
    public Mono<List<Document>> unfinished(Call call) {
        return pools.allReadable(call.caller())
                .collectList()
                .flatMap(sides -> documents.unfinished(sides, MAX_UNFINISHED).collectList())
                .flatMapIterable(found -> found)
                .concatMap(document ->
                        views.byId(call, document.sideId(), document.tag()).map(view -> new Target(document, view)))
                .collectList()
                .flatMap(found -> contents.bare(call, found));
    }

    /** The tags of the caller's own documents and of the team's shared ones. */
    public Mono<List<VisibleDocuments.TagUse>> tags(Call call) {
        return pools.allReadable(call.caller())
                .collectList()
                .flatMap(sides -> documents.tags(sides).collectList());
    }
}
