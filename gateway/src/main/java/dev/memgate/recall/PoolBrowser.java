package dev.memgate.recall;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.Authorships;
import dev.memgate.access.ChangeGrants;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.FoundDocument;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.database.PageRange;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.NoteState;
import dev.memgate.ledger.NoteStates;
import dev.memgate.ledger.SignedPart;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.SearchRequest;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.PoolSide;
import dev.memgate.report.PoolHealth;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** A person's reads in the admin UI. They name pools and not tags, and get provenance with the text. */
@Component
@RequiredArgsConstructor
public class PoolBrowser {

    private static final int HITS = 25;
    private static final int SIDES_SEARCHED = 10;

    /** A list shows a note of up to so many bytes in its own words, and anything longer by its summary. */
    private static final int SHORT_NOTE = 12_000;

    /** A document with its provenance. */
    public record Entry(
            Document document,
            PoolSide side,
            WriteKind kind,
            boolean own,
            boolean deletable,
            boolean editable,
            NoteState state,
            DocumentParts.Current parts) {}

    /** A search hit, with its text revealed. */
    public record Match(String text, boolean deletable, Authorships.Attributed found) {}

    /** With how many sides were left out because there are too many. */
    public record Matches(List<Match> matches, int unsearched) {}

    /** The sides that a call is about. */
    public sealed interface Shelf {
        record Shared(String pool) implements Shelf {}

        /** The caller's private side of one pool, or with null of all. */
        record Own(@Nullable String pool) implements Shelf {}
    }

    private final ReadableSides sides;
    private final DocumentFinder finder;
    private final DocumentAssembler assembler;
    private final NoteStates states;
    private final PoolHealth health;
    private final Authorships authorships;
    private final Recall recall;
    private final TextGuard guard;

    /** Newest first. */
    public Mono<Page<Entry>> list(Call call, Shelf shelf, int offset, int limit) {
        var listing = new ListRequest(MetadataFilter.NONE, ListRequest.Sort.CREATED_AT, false, offset, limit, false);
        return grants(call, shelf)
                .flatMap(grants -> finder.page(grants, listing))
                .flatMap(page ->
                        entries(call, page.items(), SHORT_NOTE).map(entries -> new Page<>(entries, page.total())));
    }

    /** One of the lists by which a shared pool is kept in order. */
    public Mono<Page<Entry>> list(Call call, String pool, PoolHealth.View view, int offset, int limit) {
        return health.ids(call.caller().teamId(), pool, view, new PageRange(offset, limit))
                .flatMap(ids -> finder.withReviews(call, ids.items())
                        .flatMap(found -> entries(
                                call,
                                ids.items().stream()
                                        .map(found::get)
                                        .filter(Objects::nonNull)
                                        .toList(),
                                SHORT_NOTE))
                        .map(entries -> new Page<>(entries, ids.total())));
    }

    /** Each with its whole text, if that has at most so many bytes. */
    public Mono<List<Entry>> entries(Call call, List<FoundDocument> documents, long mostBytes) {
        return assembler
                .listed(
                        call,
                        documents,
                        text -> DocumentAssembler.bytes(text) <= mostBytes
                                ? DocumentAssembler.Depth.TEXT
                                : DocumentAssembler.Depth.SUMMARY)
                .flatMap(listed -> withStates(call, listed));
    }

    /** The oldest that were made after the document, or with null of all, each with all its text. */
    public Mono<List<Entry>> export(Call call, Shelf shelf, @Nullable String after, int limit) {
        return grants(call, shelf)
                .flatMap(grants -> finder.after(grants, after, limit))
                .flatMap(found -> entries(call, found, Long.MAX_VALUE));
    }

    public Mono<Entry> get(Call call, String id) {
        return finder.one(call, null, id)
                .flatMap(found -> assembler.whole(call, found))
                .flatMap(whole -> withStates(call, List.of(whole)))
                .map(entries -> entries.get(0));
    }

    public Mono<Matches> search(Call call, Shelf shelf, String query) {
        var search =
                SearchRequest.plain(guard.query(call, query), SearchRequest.Mode.HYBRID, HITS, 0, MetadataFilter.NONE);
        return grants(call, shelf)
                .flatMap(all -> worthSearching(call, all)
                        .doOnNext(grants -> grants.forEach(grant -> call.audit().reached(grant.side())))
                        .flatMap(grants -> recall.best(call, grants, search))
                        .flatMap(authorships::of)
                        .flatMap(hits -> call.toShow(() -> new Matches(
                                hits.stream().map(hit -> match(call, hit)).toList(),
                                Math.max(0, all.size() - SIDES_SEARCHED)))));
    }

    private static Match match(Call call, Authorships.Attributed hit) {
        SignedPart write = hit.write();
        boolean deletable = write != null && mayDelete(call, hit.passage().side(), write.documentAuthor());
        return new Match(hit.passage().reveal().text(), deletable, hit);
    }

    private Mono<List<ReadGrant>> grants(Call call, Shelf shelf) {
        if (shelf instanceof Shelf.Shared shared) {
            return sides.ofSharedPool(call, shared.pool());
        }
        String pool = ((Shelf.Own) shelf).pool();
        return sides.all(call)
                .map(all -> all.stream()
                        .filter(grant -> !grant.side().isShared()
                                && (pool == null || pool.equals(grant.side().pool())))
                        .toList());
    }

    /** Each side costs an upstream call, so of many, only those last written to are asked. */
    private Mono<List<ReadGrant>> worthSearching(Call call, List<ReadGrant> grants) {
        if (grants.size() <= SIDES_SEARCHED) {
            return Mono.just(grants);
        }
        call.audit().markPartial();
        return finder.newestFirst(grants).map(sorted -> sorted.subList(0, SIDES_SEARCHED));
    }

    private Mono<List<Entry>> withStates(Call call, List<DocumentAssembler.Assembled> documents) {
        return states.of(documents.stream().map(one -> one.found().id()).toList())
                .map(byId -> documents.stream()
                        .map(one -> entry(
                                call, one, requireNonNull(byId.get(one.found().id()))))
                        .toList());
    }

    private static Entry entry(Call call, DocumentAssembler.Assembled assembled, NoteState state) {
        DocumentEntry document = assembled.found().entry();
        PoolSide side = assembled.found().grant().side();
        return new Entry(
                assembled.document(),
                side,
                document.kind(),
                document.memberId().equals(call.caller().memberId()),
                mayDelete(call, side, document.memberId()),
                ChangeGrants.mayRevise(call, assembled.found(), state),
                state,
                assembled.parts());
    }

    private static boolean mayDelete(Call call, PoolSide side, UUID author) {
        return ChangeGrants.forRemoving(call, side, author).isPresent();
    }
}
