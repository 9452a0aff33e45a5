package dev.memgate.recall;

import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.access.GuardedPassage;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.ledger.MemoryId;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Gets and lists the memories and chunks that stores have made of documents. */
@Component
@RequiredArgsConstructor
public class PassageLists {

    /** Merging sides means reading each from its start, so a page cannot lie further in than this. */
    private static final int MAX_MERGED_DEPTH = 2000;

    private static final int MAX_PER_DOCUMENT = 1000;

    private final ReadableSides sides;
    private final DocumentFinder finder;
    private final GuardedReader reader;

    public Mono<Page<Passage>> list(Call call, List<String> tags, Passage.Kind kind, ListRequest listing) {
        return sides.select(call, tags, listing.filter()).flatMap(selection -> {
            int skip = selection.grants().size() > 1 ? listing.offset() : 0;
            if (skip + listing.limit() > MAX_MERGED_DEPTH) {
                return Mono.error(Problem.invalid(
                        "page", "lies past the first " + MAX_MERGED_DEPTH + " items; narrow the list with a filter"));
            }
            ListRequest each =
                    listing.withFilter(selection.filter()).withRange(listing.offset() - skip, skip + listing.limit());
            return call.gather(selection.grants(), grant -> reader.list(grant, kind, each))
                    .map(pages -> merge(pages, listing, skip));
        });
    }

    private static Page<Passage> merge(List<Page<GuardedPassage>> pages, ListRequest listing, int skip) {
        List<Passage> items = pages.stream()
                .flatMap(page -> page.items().stream())
                .sorted(GuardedPassage.inOrderOf(listing))
                .skip(skip)
                .limit(listing.limit())
                .map(GuardedPassage::reveal)
                .toList();
        return new Page<>(items, pages.stream().mapToLong(Page::total).sum());
    }

    private static ListRequest partsOf(FoundDocument document) {
        MetadataFilter filter = MetadataFilter.is(ProvenanceStamp.DOCUMENT, document.id());
        return new ListRequest(filter, ListRequest.Sort.CREATED_AT, true, 0, MAX_PER_DOCUMENT, false);
    }

    /** A document's chunks or memories, in the order of its text. */
    public Mono<List<Passage>> ofDocument(Call call, @Nullable String tag, String id, Passage.Kind kind) {
        return finder.one(call, tag, id)
                .flatMap(document -> reader.list(document.grant(), kind, partsOf(document)))
                .map(page -> {
                    if (page.total() > MAX_PER_DOCUMENT) {
                        call.audit().markPartial();
                    }
                    return page.items().stream()
                            .sorted(GuardedPassage.AS_WRITTEN)
                            .map(GuardedPassage::reveal)
                            .toList();
                });
    }

    public Mono<Passage> memory(Call call, String tag, String id, boolean includeRelated) {
        return Mono.justOrEmpty(MemoryId.parse(id))
                .flatMap(memoryId -> sides.under(call, List.of(tag))
                        .flatMapIterable(grants -> grants)
                        .filter(grant -> grant.side().id() == memoryId.sideId())
                        .next()
                        .flatMap(grant -> reader.memory(grant, memoryId.inStore(), includeRelated)))
                .map(GuardedPassage::reveal)
                .switchIfEmpty(Mono.error(MemoryId::notFound));
    }
}
