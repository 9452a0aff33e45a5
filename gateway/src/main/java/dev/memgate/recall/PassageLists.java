package dev.memgate.recall;

import dev.memgate.access.Disclosure;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.MemoryId;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.access.ReadableSides.From;
import dev.memgate.access.RecallCache;
import dev.memgate.call.Call;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.CallError;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.store.Stores;
import java.util.Comparator;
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

    private record PageOf(Passage.Kind kind, ListRequest listing) {}

    private record MemoryRequest(String id, boolean includeRelated) {}

    private final ReadableSides views;
    private final DocumentFinder finder;
    private final RecallCache cache;
    private final Stores stores;
    private final Disclosure disclosure;

    public Mono<Page<Passage>> list(Call call, List<String> tags, Passage.Kind kind, ListRequest listing) {
        return views.select(call, tags, listing.filter()).flatMap(selection -> {
            boolean merged = selection.views().size() > 1;
            int skip = merged ? listing.offset() : 0;
            if (skip + listing.limit() > MAX_MERGED_DEPTH) {
                return Mono.error(Problem.invalid(
                        "page", "lies past the first " + MAX_MERGED_DEPTH + " items; narrow the list with a filter"));
            }
            ListRequest each =
                    listing.withFilter(selection.filter()).withRange(listing.offset() - skip, skip + listing.limit());
            return ReadableSides.gather(
                            call,
                            selection.views(),
                            view -> page(call, view, kind, each).map(page -> new From<>(view, page)))
                    .map(pages -> new Page<>(
                            pages.stream()
                                    .flatMap(page ->
                                            page.value().items().stream().map(item -> new From<>(page.view(), item)))
                                    .sorted(Comparator.comparing(From::value, order(listing)))
                                    .skip(skip)
                                    .limit(listing.limit())
                                    .map(found -> disclosure.show(call, found.view(), found.value()))
                                    .toList(),
                            pages.stream()
                                    .mapToLong(page -> page.value().total())
                                    .sum()));
        });
    }

    /** A document's chunks or memories, in the order of its text. */
    public Mono<List<Passage>> ofDocument(Call call, @Nullable String tag, String id, Passage.Kind kind) {
        return finder.one(call, tag, id).flatMap(target -> {
            MetadataFilter filter = MetadataFilter.is(
                    ProvenanceStamp.DOCUMENT, target.document().id());
            var listing = new ListRequest(filter, ListRequest.Sort.CREATED_AT, true, 0, MAX_PER_DOCUMENT, false);
            return page(call, target.view(), kind, listing)
                    .flatMap(call::toShow)
                    .map(page -> {
                        if (page.total() > MAX_PER_DOCUMENT) {
                            call.audit().markPartial();
                        }
                        return page.items().stream()
                                .sorted(Comparator.comparingInt(PassageLists::partNumber)
                                        .thenComparingInt(Passage::position))
                                .map(passage -> disclosure.show(call, target.view(), passage))
                                .toList();
                    });
        });
    }

    public Mono<Passage> memory(Call call, String tag, String id, boolean includeRelated) {
        return find(call, tag, id, includeRelated)
                .map(found -> disclosure.show(call, found.view(), found.value()))
                .switchIfEmpty(Mono.error(PassageLists::notFound));
    }

    /** The memory as its store has it. Empty when it is not there, not the caller's to read, or not under the tag. */
    public Mono<From<Passage>> find(Call call, @Nullable String tag, String id, boolean includeRelated) {
        MemoryId memoryId = MemoryId.parse(id);
        if (memoryId == null) {
            return Mono.empty();
        }
        Mono<ReadGrant> home = tag == null
                ? views.byId(call, memoryId.sideId(), "")
                : views.select(call, List.of(tag), MetadataFilter.NONE)
                        .flatMapIterable(ReadableSides.Selection::views)
                        .filter(view -> view.side().id() == memoryId.sideId())
                        .next();
        var request = new MemoryRequest(memoryId.inStore(), includeRelated);
        return home.flatMap(view -> cache.get(
                        call,
                        view,
                        request,
                        () -> stores.reader(view.side())
                                .memory(view.side(), request.id(), includeRelated)
                                .singleOptional())
                .flatMap(Mono::justOrEmpty)
                .filter(passage -> Disclosure.isShown(view, passage))
                .map(passage -> new From<>(view, passage)));
    }

    public static Problem notFound() {
        return Problem.of(CallError.NOT_FOUND, "Memory not found.");
    }

    private Mono<Page<Passage>> page(Call call, ReadGrant view, Passage.Kind kind, ListRequest listing) {
        return cache.get(
                        call,
                        view,
                        new PageOf(kind, listing),
                        () -> stores.reader(view.side()).list(view.side(), kind, listing))
                .map(page -> {
                    List<Passage> shown = page.items().stream()
                            .filter(passage -> Disclosure.isShown(view, passage))
                            .toList();
                    return new Page<>(shown, page.total() - (page.items().size() - shown.size()));
                });
    }

    private static Comparator<Passage> order(ListRequest listing) {
        Comparator<Passage> ascending = switch (listing.sort()) {
            case CREATED_AT -> Comparator.comparing(Passage::createdAt);
            case UPDATED_AT -> Comparator.comparing(Passage::updatedAt);
            case POSITION -> Comparator.comparingInt(Passage::position);
        };
        return listing.ascending() ? ascending : ascending.reversed();
    }

    private static int partNumber(Passage passage) {
        String partId = Disclosure.partOf(passage);
        return partId == null ? 0 : PartEntry.numberOf(partId);
    }
}
