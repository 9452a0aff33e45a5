package dev.memgate.access;

import static java.util.Objects.requireNonNull;

import dev.memgate.call.AuditedRequest;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.jobs.HeavyWork;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.KeptTexts;
import dev.memgate.ledger.PartBatches;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.ledger.WithheldText;
import dev.memgate.ledger.WithheldTexts;
import dev.memgate.limit.BudgetWait;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.memory.WriteKind;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.Leftovers;
import dev.memgate.store.StoreReader;
import dev.memgate.store.StoredPart;
import dev.memgate.store.Stores;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.store.adopted.OldClientMarks;
import dev.memgate.tracing.CallTraces;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The one way by which stored text leaves. For each read it takes a grant, asks the side's store, drops what is deleted,
 * forgotten or in quarantine by the time of the answer, screens the rest, and lists it in the request's audit event.
 */
@Component
@RequiredArgsConstructor
public class GuardedReader {

    private record ProfileOf(MetadataFilter filter, List<String> buckets) {}

    private record PageOf(Passage.Kind kind, ListRequest listing) {}

    private record MemoryOf(String id, boolean includeRelated) {}

    private record PartsOf(List<String> ids, boolean withText) {}

    private final Stores stores;
    private final Outbox outbox;
    private final UpstreamNamespaces namespaces;
    private final WithheldTexts withheldTexts;
    private final RecallCache cache;
    private final KeptTexts keptTexts;
    private final CallTraces traces;

    /** The best first. */
    public Mono<List<GuardedPassage>> search(ReadGrant grant, SearchRequest search) {
        return Mono.defer(() -> withheld(grant).flatMap(before -> {
            SearchRequest asked = search.withLimit(before.hitsToAskFor(search));
            Mono<List<SearchHit>> answer = ask(grant, before, asked, store -> hits(store, grant.side(), asked));
            return grant.request() instanceof Investigation investigation
                            && !AccessRules.readPreserved(investigation.by()).isGranted()
                    ? sift(grant, answer, () -> withheldTexts.preserved(grant.side()), PassageSieve::hits)
                    : sift(grant, answer, PassageSieve::hits);
        }));
    }

    /** An empty list of buckets asks for all of them. */
    public Mono<Profile> profile(ReadGrant grant, MetadataFilter filter, List<String> buckets) {
        var answer = ask(grant, new ProfileOf(filter, buckets), store -> store.profile(grant.side(), filter, buckets));
        return sift(grant, answer, PassageSieve::profile);
    }

    public Mono<Page<GuardedPassage>> list(ReadGrant grant, Passage.Kind kind, ListRequest listing) {
        var answer = ask(grant, new PageOf(kind, listing), store -> store.list(grant.side(), kind, listing));
        return sift(grant, answer, PassageSieve::page);
    }

    /** Empty when the side has no such memory. */
    public Mono<GuardedPassage> memory(ReadGrant grant, String id, boolean withRelated) {
        Function<StoreReader, Mono<List<Passage>>> fetch =
                store -> store.memory(grant.side(), id, withRelated).flux().collectList();
        return sift(grant, ask(grant, new MemoryOf(id, withRelated), fetch), PassageSieve::passages)
                .flatMapIterable(found -> found)
                .next();
    }

    /** The memories that a request to forget everything about the query would cover. The answer is never cached. */
    public Mono<List<GuardedPassage>> matching(ReadGrant grant, String query) {
        return sift(grant, stores.reader(grant.side()).matching(grant.side(), query), PassageSieve::facts);
    }

    /** Gives what is known of each span, in their order. Much text is streamed, with a placeholder standing for it. */
    public Mono<List<TextSpan.Shown>> spans(AuditedRequest request, List<TextSpan> spans) {
        for (TextSpan span : spans) {
            span.parts().forEach(part -> request.audit().returned(span.grant().side(), part.documentId()));
        }
        return new SpanReading(request, spans, this::parts, this::streamedParts).read();
    }

    /** The metadata that the ledger holds of a document, which is its author's text too. */
    public Metadata metadata(FoundDocument document) {
        AuditedRequest request = document.grant().request();
        request.audit().returned(document.grant().side(), document.id());
        return TextGuard.recalled(request, document.entry().metadata());
    }

    /** The kept versions of a note, newest first. */
    public Flux<KeptText> versions(FoundDocument note) {
        AccessRules.readEarlierText(note.grant().isSubscribed()).require();
        return keptTexts.versions(note.id()).map(kept -> reveal(note.grant(), kept));
    }

    /** For an admin's investigation: every kept version of a document, with those that only a legal hold keeps. */
    public Flux<KeptText> preservedVersions(ReadGrant grant, String documentId) {
        boolean granted = grant.request() instanceof Investigation investigation
                && AccessRules.readPreserved(investigation.by()).isGranted();
        return granted ? keptTexts.all(List.of(documentId)).map(kept -> reveal(grant, kept)) : Flux.empty();
    }

    /** By id, the text of those of the documents that are superseded, which no store holds any more. */
    public Mono<Map<String, KeptText>> superseded(List<FoundDocument> documents) {
        Map<String, ReadGrant> grants = new HashMap<>();
        documents.stream()
                .filter(found -> found.entry().kind() == WriteKind.NOTE)
                .filter(note ->
                        AccessRules.readEarlierText(note.grant().isSubscribed()).isGranted())
                .forEach(note -> grants.put(note.id(), note.grant()));
        return (grants.isEmpty() ? Flux.<KeptText>empty() : keptTexts.superseded(grants.keySet()))
                .map(kept -> reveal(requireNonNull(grants.get(kept.documentId())), kept))
                .collectMap(KeptText::documentId);
    }

    /** It asks no store, so standing notes cost no upstream call. */
    public Flux<KeptText> standing(ReadGrant grant) {
        return keptTexts
                .standing(grant.side())
                .flatMapIterable(all -> all)
                .map(kept -> reveal(grant, kept))
                .map(kept -> kept.withText(grant.labelled(kept.text())));
    }

    private static KeptText reveal(ReadGrant grant, KeptText kept) {
        grant.request().audit().returned(grant.side(), kept.documentId());
        return kept.withText(TextGuard.recalled(grant.request(), kept.text()));
    }

    /** Looks through the kept versions of some documents for a sweep's value. No text leaves. */
    public Mono<Void> scanVersions(LeakSearch.Findings findings, List<DocumentHistory> documents) {
        return keptTexts
                .all(documents.stream().map(DocumentHistory::id).toList())
                .publishOn(HeavyWork.THREADS)
                .doOnNext(findings::read)
                .then();
    }

    /** Looks through one batch of parts for a sweep's value. No text leaves. */
    public Mono<Void> scan(LeakSearch.Findings findings, List<PartEntry> batch) {
        return streamedParts(findings.grant, batch)
                .publishOn(HeavyWork.THREADS)
                .doOnNext(held -> findings.read(batch, held))
                .then();
    }

    /** The id of the part that a memory came from, where its store says. No text leaves. */
    public Mono<String> sourceOf(PoolSide side, String idInStore) {
        return stores.reader(side).memory(side, idInStore, false).mapNotNull(PartEntry::idOf);
    }

    /** Counts what a store still shows of documents that it says it has deleted. No text leaves. */
    public Mono<Leftovers> leftovers(PoolSide side, List<DocumentHistory> documents) {
        StoreReader store = stores.reader(side);
        MetadataFilter theirs = MetadataFilter.any(documents.stream()
                .map(document -> MetadataFilter.is(ProvenanceStamp.DOCUMENT, document.id()))
                .toList());
        Function<Passage.Kind, Mono<Long>> count =
                kind -> store.list(side, kind, new ListRequest(theirs, ListRequest.Sort.CREATED_AT, true, 0, 1, true))
                        .map(page -> Math.max(page.total(), page.items().size()));
        Mono<Long> parts = Flux.fromIterable(documents)
                .flatMapIterable(DocumentHistory::parts)
                .map(PartEntry::id)
                .buffer(PartBatches.MAX_PARTS)
                .concatMap(ids -> store.parts(side, ids, false))
                .reduce(0L, (sum, found) -> sum + found.size());
        return Mono.zip(parts, count.apply(Passage.Kind.CHUNK), count.apply(Passage.Kind.MEMORY))
                .map(counts -> new Leftovers(counts.getT1(), counts.getT2(), counts.getT3()));
    }

    /** For copying into a shared pool: one page of a namespace from before the gateway, less all that may be personal. */
    public Mono<Page<UpstreamNamespaces.Held>> projectDocuments(UpstreamNamespaces.Place place, int page, int size) {
        return namespaces
                .documentsWithContent(place, page, size)
                .retryWhen(BudgetWait.RETRY)
                .flatMap(listed -> Flux.fromIterable(listed.items())
                        .filter(held -> !OldClientMarks.isPersonal(held))
                        .concatMap(held ->
                                held.body().content() != null ? Mono.just(held) : projectDocument(place, held.id()))
                        .collectList()
                        .map(kept -> new Page<>(kept, listed.total())));
    }

    /** Empty if it may be personal, as it can have become since it was listed. */
    public Mono<UpstreamNamespaces.Held> projectDocument(UpstreamNamespaces.Place place, String id) {
        return namespaces
                .document(place, id)
                .retryWhen(BudgetWait.RETRY)
                .filter(held -> !OldClientMarks.isPersonal(held));
    }

    /** If the store fails, the parts that are still queued are a partial answer. */
    private Mono<List<StoredPart>> parts(ReadGrant grant, List<PartEntry> batch, boolean withText) {
        Mono<List<List<StoredPart>>> found = queued(grant, batch).flatMap(queued -> {
            List<String> ids = notAmong(queued, batch);
            List<Mono<List<StoredPart>>> reads =
                    new ArrayList<>(queued.isEmpty() ? List.of() : List.of(Mono.just(queued)));
            if (!ids.isEmpty()) {
                reads.add(ask(grant, new PartsOf(ids, withText), store -> store.parts(grant.side(), ids, withText)));
            }
            return grant.request().gather(reads, read -> read);
        });
        return sift(grant, found.map(all -> all.stream().flatMap(List::stream).toList()), PassageSieve::parts);
    }

    /** By part id, past the cache and the request's deadline, since a long text is fetched while its reply is sent. */
    Mono<Map<String, StoredPart>> streamedParts(ReadGrant grant, List<PartEntry> batch) {
        Flux<List<StoredPart>> found = queued(grant, batch).flatMapMany(queued -> {
            List<String> ids = notAmong(queued, batch);
            return Flux.just(queued)
                    .concatWith(
                            ids.isEmpty()
                                    ? Mono.empty()
                                    : stores.reader(grant.side()).parts(grant.side(), ids, true));
        });
        Mono<List<StoredPart>> all = found.flatMapIterable(parts -> parts).collectList();
        return sift(grant, grant.request().isLongJob() ? all.retryWhen(BudgetWait.RETRY) : all, PassageSieve::parts)
                .flatMapIterable(parts -> parts)
                .collectMap(StoredPart::id);
    }

    /** The outbox is asked before the store, so that a part that is delivered in between is not missed. */
    private Mono<List<StoredPart>> queued(ReadGrant grant, List<PartEntry> batch) {
        return outbox.waiting(
                        grant.side(),
                        batch.stream().filter(PartEntry::mayBeQueued).toList())
                .flatMapIterable(Map::values)
                .map(StoredPart::queued)
                .collectList();
    }

    /** A file that has not been delivered is in no store, and has no text in the outbox. */
    private static List<String> notAmong(List<StoredPart> queued, List<PartEntry> batch) {
        Set<String> known = queued.stream().map(StoredPart::id).collect(Collectors.toSet());
        return batch.stream()
                .filter(part -> !known.contains(part.id()) && !(part.isFile() && part.state() == PartState.ACCEPTED))
                .map(PartEntry::id)
                .toList();
    }

    /** Descriptions that nobody asked for are dropped at once, since they would be half of what is cached and screened. */
    private static Mono<List<SearchHit>> hits(StoreReader store, PoolSide side, SearchRequest search) {
        Mono<List<SearchHit>> found = store.search(side, search);
        return search.describeSources()
                ? found
                : found.map(hits -> hits.stream().map(SearchHit::withBareSource).toList());
    }

    private <T> Mono<T> ask(ReadGrant grant, Record question, Function<StoreReader, Mono<T>> fetch) {
        return Mono.defer(() -> withheld(grant).flatMap(before -> ask(grant, before, question, fetch)));
    }

    /** The store's answer as it gave it, which only {@link #sift} may pass on. An investigator's is never cached. */
    private <T> Mono<T> ask(
            ReadGrant grant, WithheldText before, Record question, Function<StoreReader, Mono<T>> fetch) {
        Mono<T> fresh = traces.step("store", Mono.defer(() -> fetch.apply(stores.reader(grant.side()))));
        return grant.request() instanceof Call call
                ? cache.get(call, grant.side(), before.lastRemoval(), question, fresh)
                : fresh;
    }

    /** What is withheld is looked up after the answer has come, so that a quarantine imposed meanwhile holds. */
    private <T, R> Mono<R> sift(ReadGrant grant, Mono<T> answer, BiFunction<PassageSieve, T, R> sieve) {
        return sift(grant, answer, () -> withheld(grant), sieve);
    }

    private <T, R> Mono<R> sift(
            ReadGrant grant,
            Mono<T> answer,
            Supplier<Mono<WithheldText>> toWithhold,
            BiFunction<PassageSieve, T, R> sieve) {
        return answer.flatMap(value -> traces.step(
                "guards",
                toWithhold
                        .get()
                        .flatMap(withheld ->
                                grant.request().toShow(() -> sieve.apply(new PassageSieve(grant, withheld), value)))));
    }

    /** An investigator is shown what a store really holds, in quarantine or not. */
    private Mono<WithheldText> withheld(ReadGrant grant) {
        return grant.request() instanceof Investigation
                ? Mono.just(WithheldText.NOTHING)
                : withheldTexts.of(grant.side());
    }
}
