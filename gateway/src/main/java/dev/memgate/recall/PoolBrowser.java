package dev.memgate.recall;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.Disclosure;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.Captures;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.Document;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.LabelledPools;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import dev.memgate.pool.SharedPool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A person's reads and writes in the admin UI. They name pools and not tags, and get provenance with the text. */
@Component
@RequiredArgsConstructor
public class PoolBrowser {

    private static final int HITS = 25;
    private static final int SIDES_SEARCHED = 10;
    private static final int LATEST_DOCUMENTS = 200;

    /** A list shows a note up to this length in its own words, and anything longer by its summary. */
    private static final int SHORT_NOTE = 4000;

    /** The parts are in order, and are the document's provenance. */
    public record Entry(
            Document document, PoolSide side, WriteKind kind, boolean own, boolean deletable, List<PartEntry> parts) {}

    /** The part is null where the store does not say which write the text came from. */
    public record Match(
            String text,
            double score,
            PoolSide side,
            boolean deletable,
            @Nullable PartEntry part) {}

    /** The sides that a call is about. */
    public sealed interface Shelf {

        record Shared(String pool) implements Shelf {}

        /** The caller's private side of one pool, or with null of all. */
        record Own(@Nullable String pool) implements Shelf {}
    }

    private final Pools pools;
    private final LabelledPools labelled;
    private final ReadableSides views;
    private final DocumentFinder finder;
    private final VisibleDocuments documents;
    private final DocumentAssembler contents;
    private final Recall recall;
    private final Captures captures;
    private final TextGuard guard;
    private final Disclosure disclosure;

    /** Newest first. */
    public Mono<Page<Entry>> list(Call call, Shelf shelf, int offset, int limit) {
        return page(
                call,
                shelf,
                byCreation(false, offset, limit),
                document -> document.lastPart() == 1 && document.lastLength() <= SHORT_NOTE);
    }

    /** Oldest first, so that new writes do not shift the pages, and each with all its text. */
    public Mono<Page<Entry>> export(Call call, Shelf shelf, int offset, int limit) {
        return page(call, shelf, byCreation(true, offset, limit), document -> true);
    }

    public Mono<Entry> get(Call call, String id) {
        return finder.one(call, null, id)
                .flatMap(target -> entries(
                        call, List.of(target), contents.whole(call, target).flux()))
                .map(found -> found.get(0));
    }

    public Mono<WriteAcknowledgement> add(Call call, String pool, String text) {
        WriteDraft note =
                WriteDraft.text(SharedPool.tagFor(call.policy(), pool), null, text, Metadata.EMPTY, IngestOptions.NONE);
        return captures.add(
                        call,
                        List.of(note),
                        draft -> labelled.forWriting(call.caller(), call.policy(), pool)
                                .doOnNext(grant -> call.audit().reached(grant.side())))
                .map(acknowledgements -> acknowledgements.get(0));
    }

    public Mono<List<Match>> search(Call call, Shelf shelf, String query) {
        SearchRequest search =
                SearchRequest.plain(guard.query(call, query), SearchRequest.Mode.HYBRID, HITS, 0, MetadataFilter.NONE);
        if (InputText.isBlank(search.query())) {
            return Mono.just(List.of());
        }
        return sides(call, shelf)
                .flatMap(sides -> worthSearching(call, sides))
                .flatMapIterable(sides -> sides)
                .concatMap(side -> views.byId(call, side.id(), side.pool()))
                .collectList()
                .flatMap(open -> ReadableSides.gather(
                        call,
                        open,
                        view -> recall.hits(call, view, search)
                                .map(hits -> hits.stream()
                                        .map(hit -> new ReadableSides.From<>(view, hit))
                                        .toList())))
                .map(answers -> answers.stream()
                        .flatMap(List::stream)
                        .sorted(Comparator.comparingDouble(
                                found -> -found.value().score()))
                        .limit(HITS)
                        .toList())
                .flatMap(hits -> matches(call, hits));
    }

    private Mono<List<PoolSide>> sides(Call call, Shelf shelf) {
        if (shelf instanceof Shelf.Shared shared) {
            return labelled.forReading(call.caller(), shared.pool()).collectList();
        }
        String pool = ((Shelf.Own) shelf).pool();
        return pools.allReadable(call.caller())
                .filter(side -> !side.isShared() && (pool == null || pool.equals(side.pool())))
                .collectList();
    }

    /** Each side costs an upstream call, so of many, only those last written to are asked. */
    private Mono<List<PoolSide>> worthSearching(Call call, List<PoolSide> sides) {
        if (sides.size() <= SIDES_SEARCHED) {
            return Mono.just(sides);
        }
        call.audit().markPartial();
        return documents.page(sides, byCreation(false, 0, LATEST_DOCUMENTS)).map(latest -> {
            List<Long> oldestFirst = new ArrayList<>(
                    latest.items().stream().map(DocumentEntry::sideId).toList());
            Collections.reverse(oldestFirst);
            return sides.stream()
                    .sorted(Comparator.comparingInt(side -> -oldestFirst.lastIndexOf(side.id())))
                    .limit(SIDES_SEARCHED)
                    .toList();
        });
    }

    private Mono<Page<Entry>> page(Call call, Shelf shelf, ListRequest listing, Predicate<DocumentEntry> inFull) {
        return sides(call, shelf)
                .flatMap(sides -> documents.page(sides, listing))
                .flatMap(page -> Flux.fromIterable(page.items())
                        .concatMap(document -> views.byId(call, document.sideId(), document.tag())
                                .map(view -> new DocumentFinder.Target(document, view)))
                        .collectList()
                        .flatMap(found -> {
                            var byFullness = found.stream()
                                    .collect(Collectors.groupingBy(target -> inFull.test(target.document())));
                            return entries(
                                    call,
                                    found,
                                    Flux.fromIterable(byFullness.entrySet())
                                            .flatMap(alike -> contents.listed(call, alike.getValue(), alike.getKey()))
                                            .flatMapIterable(listed -> listed));
                        })
                        .map(entries -> new Page<>(entries, page.total())));
    }

    private Mono<List<Entry>> entries(Call call, List<DocumentFinder.Target> found, Flux<Document> assembled) {
        Mono<Map<String, List<PartEntry>>> parts = documents
                .parts(found.stream().map(target -> target.document().id()).toList())
                .collect(Collectors.groupingBy(PartEntry::documentId));
        return assembled
                .collectMap(Document::id)
                .zipWith(
                        parts,
                        (texts, partsOf) -> found.stream()
                                .map(target -> {
                                    DocumentEntry document = target.document();
                                    return new Entry(
                                            requireNonNull(texts.get(document.id())),
                                            target.view().side(),
                                            document.kind(),
                                            document.memberId()
                                                    .equals(call.caller().memberId()),
                                            mayDelete(call, target.view(), document.memberId()),
                                            partsOf.getOrDefault(document.id(), List.of()));
                                })
                                .toList());
    }

    private Mono<List<Match>> matches(Call call, List<ReadableSides.From<SearchHit>> hits) {
        List<String> documentIds = hits.stream()
                .flatMap(hit -> Stream.ofNullable(Disclosure.partOf(hit.value().passage())))
                .flatMap(partId -> Stream.ofNullable(PartEntry.documentOf(partId)))
                .toList();
        return documents
                .parts(documentIds)
                .collectMap(PartEntry::id)
                .map(parts -> hits.stream()
                        .map(hit -> {
                            Passage passage = hit.value().passage();
                            PartEntry named = parts.get(Disclosure.partOf(passage));
                            // The store's word for where a text came from counts only within the side that was asked.
                            PartEntry part = named != null
                                            && named.sideId()
                                                    == hit.view().side().id()
                                    ? named
                                    : null;
                            return new Match(
                                    disclosure.show(call, hit.view(), passage).text(),
                                    hit.value().score(),
                                    hit.view().side(),
                                    part != null
                                            && mayDelete(
                                                    call,
                                                    hit.view(),
                                                    part.author().memberId()),
                                    part);
                        })
                        .toList());
    }

    private boolean mayDelete(Call call, ReadGrant view, UUID author) {
        return pools.forChanging(call.caller(), view.side(), author).isPresent();
    }

    private static ListRequest byCreation(boolean ascending, int offset, int limit) {
        return new ListRequest(MetadataFilter.NONE, ListRequest.Sort.CREATED_AT, ascending, offset, limit, false);
    }
}
