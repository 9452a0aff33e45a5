package dev.memgate.access;

import dev.memgate.call.AuditedRequest;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.jobs.HeavyWork;
import dev.memgate.ledger.DocumentHistory;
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
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.Leftovers;
import dev.memgate.store.StoreReader;
import dev.memgate.store.StoredPart;
import dev.memgate.store.Stores;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.store.adopted.OldClientMarks;
import java.util.ArrayList;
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

    /** Poison is written to rank first, and hiding it must not leave the answer empty. */
    private static final int HITS_PAST_QUARANTINE = 100;

    private record ProfileOf(MetadataFilter filter, List<String> buckets) {}

    private record PageOf(Passage.Kind kind, ListRequest listing) {}

    private record MemoryOf(String id, boolean includeRelated) {}

    private record PartsOf(List<String> ids, boolean withText) {}

    private final Stores stores;
    private final Outbox outbox;
    private final UpstreamNamespaces namespaces;
    private final WithheldTexts withheldTexts;
    private final RecallCache cache;

    /** The best first. */
    public Mono<List<GuardedPassage>> search(ReadGrant grant, SearchRequest search) {
        return withheld(grant).flatMap(before -> {
            SearchRequest asked = before.documents().isEmpty()
                    ? search
                    : search.withLimit(Math.max(search.limit(), HITS_PAST_QUARANTINE));
            // Descriptions that nobody asked for would be half of what is cached and screened.
            return read(
                    grant,
                    before,
                    asked,
                    store -> store.search(grant.side(), asked)
                            .map(hits -> asked.describeSources()
                                    ? hits
                                    : hits.stream()
                                            .map(hit ->
                                                    new SearchHit(hit.passage().withBareSource(), hit.score()))
                                            .toList()),
                    (hits, withheld) -> {
                        List<GuardedPassage> kept = new ArrayList<>(hits.size());
                        hits.forEach(hit -> keep(grant, withheld, hit.passage(), hit.score(), kept));
                        return kept;
                    });
        });
    }

    /** An empty list of buckets asks for all of them. */
    public Mono<Profile> profile(ReadGrant grant, MetadataFilter filter, List<String> buckets) {
        return read(
                grant,
                new ProfileOf(filter, buckets),
                store -> store.profile(grant.side(), filter, buckets),
                (profile, withheld) -> profile.map(facts ->
                        keep(
                                        grant,
                                        withheld,
                                        facts.stream()
                                                .map(Profile.Fact::toPassage)
                                                .toList())
                                .stream()
                                .map(GuardedPassage::reveal)
                                .map(fact -> new Profile.Fact(fact.id(), fact.text(), null))
                                .toList()));
    }

    public Mono<Page<GuardedPassage>> list(ReadGrant grant, Passage.Kind kind, ListRequest listing) {
        return read(
                grant,
                new PageOf(kind, listing),
                store -> store.list(grant.side(), kind, listing),
                (page, withheld) -> {
                    List<GuardedPassage> kept = keep(grant, withheld, page.items());
                    return new Page<>(kept, page.total() - (page.items().size() - kept.size()));
                });
    }

    /** Empty when the side has no such memory. */
    public Mono<GuardedPassage> memory(ReadGrant grant, String idInStore, boolean includeRelated) {
        return read(
                        grant,
                        new MemoryOf(idInStore, includeRelated),
                        store -> store.memory(grant.side(), idInStore, includeRelated)
                                .flux()
                                .collectList(),
                        (found, withheld) -> keep(grant, withheld, found))
                .flatMapIterable(found -> found)
                .next();
    }

    /** The memories that a request to forget everything about the query would cover. The answer is never cached. */
    public Mono<List<GuardedPassage>> matching(ReadGrant grant, String query) {
        return Mono.defer(() -> stores.reader(grant.side()).matching(grant.side(), query))
                .zipWhen(
                        facts -> withheld(grant),
                        (facts, withheld) -> keep(
                                grant,
                                withheld,
                                facts.stream().map(Profile.Fact::toPassage).toList()));
    }

    /** Gives what is known of each span, in their order. Much text is streamed, with a placeholder standing for it. */
    public Mono<List<TextSpan.Shown>> spans(AuditedRequest request, List<TextSpan> spans) {
        spans.forEach(span -> span.parts()
                .forEach(part -> request.audit().returned(span.grant().side(), part.documentId())));
        return new SpanReading(request, spans, this::parts, this::streamedParts).read();
    }

    /** The metadata that the ledger holds of a document, which is its author's text too. */
    public Metadata metadata(FoundDocument document) {
        AuditedRequest request = document.grant().request();
        request.audit().returned(document.grant().side(), document.id());
        return TextGuard.recalled(request, document.entry().metadata());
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
        return queued(grant, batch)
                .flatMap(queued -> {
                    List<String> ids = notAmong(queued, batch);
                    Mono<List<StoredPart>> stored = read(
                            grant,
                            new PartsOf(ids, withText),
                            store -> store.parts(grant.side(), ids, withText),
                            (parts, withheld) -> parts);
                    return ids.isEmpty()
                            ? Mono.just(queued)
                            : queued.isEmpty()
                                    ? stored
                                    : grant.request()
                                            .gather(List.of(Mono.just(queued), stored), parts -> parts)
                                            .map(both -> both.stream()
                                                    .flatMap(List::stream)
                                                    .toList());
                })
                .zipWhen(
                        parts -> withheld(grant),
                        (parts, withheld) -> parts.stream()
                                .filter(part -> !withheld.hidesDocumentOf(part.id()))
                                .toList());
    }

    /** By part id, past the cache and the request's deadline, since a long text is fetched while its reply is sent. */
    private Mono<Map<String, StoredPart>> streamedParts(ReadGrant grant, List<PartEntry> batch) {
        return queued(grant, batch)
                .flatMapMany(queued -> {
                    List<String> ids = notAmong(queued, batch);
                    return Flux.just(queued)
                            .concatWith(
                                    ids.isEmpty()
                                            ? Mono.empty()
                                            : stores.reader(grant.side()).parts(grant.side(), ids, true));
                })
                .flatMapIterable(parts -> parts)
                .filterWhen(part -> withheld(grant).map(withheld -> !withheld.hidesDocumentOf(part.id())))
                .collectMap(StoredPart::id);
    }

    /** The outbox is asked before the store, so that a part that is delivered in between is not missed. */
    private Mono<List<StoredPart>> queued(ReadGrant grant, List<PartEntry> batch) {
        if (batch.stream().anyMatch(part -> part.sideId() != grant.side().id())) {
            return Mono.error(Verdict.HIDDEN.toProblem());
        }
        return outbox.waiting(
                        grant.side(),
                        batch.stream().filter(PartEntry::mayBeQueued).toList())
                .map(waiting -> waiting.values().stream()
                        .map(part -> new StoredPart(
                                part.id(), StoredPart.Progress.QUEUED, null, "text", null, part.content(), -1))
                        .toList());
    }

    /** A file that has not been delivered is in no store, and has no text in the outbox. */
    private static List<String> notAmong(List<StoredPart> queued, List<PartEntry> batch) {
        Set<String> known = queued.stream().map(StoredPart::id).collect(Collectors.toSet());
        return batch.stream()
                .filter(part -> !known.contains(part.id()) && !(part.isFile() && part.state() == PartState.ACCEPTED))
                .map(PartEntry::id)
                .toList();
    }

    private <T, R> Mono<R> read(
            ReadGrant grant,
            Record question,
            Function<StoreReader, Mono<T>> ask,
            BiFunction<T, WithheldText, R> filter) {
        return withheld(grant).flatMap(before -> read(grant, before, question, ask, filter));
    }

    /** What is withheld is looked up again after the wait, so that a quarantine imposed meanwhile holds. */
    private <T, R> Mono<R> read(
            ReadGrant grant,
            WithheldText before,
            Record question,
            Function<StoreReader, Mono<T>> ask,
            BiFunction<T, WithheldText, R> filter) {
        Supplier<Mono<T>> fetch = () -> ask.apply(stores.reader(grant.side()));
        return (grant.request() instanceof Call call
                        ? cache.get(call, grant, before.lastRemoval(), question, fetch)
                        : Mono.defer(fetch))
                .flatMap(answer -> withheld(grant)
                        .flatMap(grant.request()::toShow)
                        .map(withheld -> filter.apply(answer, withheld)));
    }

    private Mono<WithheldText> withheld(ReadGrant grant) {
        return grant.isInvestigation() ? Mono.just(WithheldText.NOTHING) : withheldTexts.of(grant.side());
    }

    private static List<GuardedPassage> keep(ReadGrant grant, WithheldText withheld, List<Passage> passages) {
        List<GuardedPassage> kept = new ArrayList<>();
        passages.forEach(passage -> keep(grant, withheld, passage, 0, kept));
        return kept;
    }

    private static void keep(
            ReadGrant grant, WithheldText withheld, Passage passage, double score, List<GuardedPassage> kept) {
        if (!withheld.hides(passage)) {
            kept.add(new GuardedPassage(grant, withheld, passage, score));
        } else if (withheld.unattributed() && PartEntry.idOf(passage) == null) {
            // Text that is held back for naming no document may be sound, so an answer without it is partial.
            grant.request().audit().markPartial();
        }
    }
}
