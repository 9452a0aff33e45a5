package dev.memgate.recall;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Page;
import dev.memgate.memory.Problem;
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

    private final ReadableSides sides;
    private final DocumentFinder finder;
    private final DocumentAssembler assembler;

    public Mono<Document> get(Call call, @Nullable String tag, String id) {
        return finder.one(call, tag, id)
                .flatMap(found -> assembler.whole(call, found))
                .map(DocumentAssembler.Assembled::document);
    }

    /**
     * The text of the documents that a search found, by id, as far as one reply can hold it. The hits are worth having
     * without it, so what cannot be had only makes the answer partial.
     */
    public Mono<Map<String, String>> texts(Call call, List<String> ids) {
        return finder.candidates(call, null, ids)
                .map(found -> ids.stream()
                        .flatMap(id -> found.getOrDefault(id, List.of()).stream())
                        .toList())
                .flatMap(found -> assembler.documents(call, found, DocumentAssembler.Depth.TEXT))
                .onErrorComplete(Problem.class)
                .flatMapIterable(found -> found)
                .filter(document -> document.content() != null)
                .<String, String>collectMap(Document::id, document -> requireNonNull(document.content()))
                .doOnNext(texts -> {
                    if (texts.size() < ids.size()) {
                        call.audit().markPartial();
                    }
                });
    }

    public Mono<Page<Document>> list(Call call, List<String> tags, ListRequest listing, boolean includeContent) {
        return sides.select(call, tags, listing.filter())
                .flatMap(selection -> finder.page(selection.grants(), listing.withFilter(selection.filter())))
                .flatMap(page -> assembler
                        .documents(
                                call,
                                page.items(),
                                includeContent ? DocumentAssembler.Depth.TEXT : DocumentAssembler.Depth.SUMMARY)
                        .map(listed -> new Page<>(listed, page.total())));
    }

    /** The caller's view of what is still on its way, from the ledger alone. */
    public Mono<List<Document>> unfinished(Call call) {
        return sides.all(call)
                .flatMap(grants -> finder.unfinished(grants, MAX_UNFINISHED))
                .flatMap(found -> assembler.documents(call, found, DocumentAssembler.Depth.LEDGER));
    }

    /** The tags of the caller's own documents and of the team's shared ones. */
    public Mono<List<VisibleDocuments.TagUse>> tags(Call call) {
        return sides.all(call).flatMap(finder::tags);
    }
}
