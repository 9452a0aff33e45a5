package dev.memgate.incident;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.Disclosure;
import dev.memgate.access.MemoryId;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.guard.GuardPolicy;
import dev.memgate.guard.TextInspection;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.IncidentSides;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.Stores;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the documents behind a sentence that an agent repeated, or behind an id from its transcript. */
@Component
@RequiredArgsConstructor
public class SentenceTraces {

    private static final int MAX_MATCHES = 20;
    private static final int SIDES_AT_ONCE = 4;
    private static final double THRESHOLD = 0.3;

    private final IncidentSides sides;
    private final Stores stores;
    private final DocumentHistories histories;
    private final TextFingerprints fingerprints;
    private final DocumentDossiers dossiers;
    private final PrivateLooks looks;
    private final Policies policies;
    private final AuditLog audit;

    /**
     * Something that was found.
     *
     * @param text what the store matched; null where the ledger alone found the document
     * @param document null where the store does not say which document the text came from
     */
    public record Match(
            String pool, double score, @Nullable String text, DocumentDossiers.@Nullable Dossier document) {}

    /** A pool whose store could not be asked, so that finding nothing in it means nothing. */
    public record Unsearched(String pool, Problem problem) {}

    public record Trace(List<Match> matches, List<Unsearched> unsearched) {}

    private record Lead(
            PoolSide side,
            double score,
            @Nullable String text,
            @Nullable String documentId) {}

    /** Takes the id of a document, part or memory. It shows no text, so the id may be one from a private pool. */
    public Mono<Trace> ofId(Investigator by, String id) {
        MemoryId memory = MemoryId.parse(id);
        Mono<String> documentId = memory == null
                ? Mono.just(requireNonNullElse(PartEntry.documentOf(id), id))
                : sides.find(memory.sideId())
                        .filter(side -> side.teamId().equals(by.team().id()))
                        .flatMap(side -> stores.reader(side).memory(side, memory.inStore(), false))
                        .mapNotNull(SentenceTraces::documentOf);
        return documentId
                .flatMap(dossiers::find)
                .filter(dossier -> dossier.teamId().equals(by.team().id()))
                .map(dossier -> List.of(new Match(dossier.pool(), 1, null, dossier)))
                .defaultIfEmpty(List.of())
                .delayUntil(matches -> audit.record(by.did("memory.trace", List.of(), Map.of())))
                .map(matches -> new Trace(matches, List.of()));
    }

    /** Searches the team's shared sides, or those of the pool with the label given. No private side is asked. */
    public Mono<Trace> inShared(Investigator by, String text, @Nullable String pool) {
        return sides.ofTeam(by.team().id())
                .filter(side -> side.isShared() && (pool == null || side.pool().equalsIgnoreCase(pool.strip())))
                .collectList()
                .flatMap(shared -> shared.isEmpty() && pool != null
                        ? Mono.error(Problem.invalid("pool", "must be the label of one of the team's shared pools"))
                        : search(by, shared, text));
    }

    /** Searches one member's private sides, having told them. */
    public Mono<Trace> inPrivate(Investigator by, UUID memberId, String text, StatedReason reason) {
        return sides.ofTeam(by.team().id())
                .filter(side -> memberId.equals(side.memberId()))
                .collectList()
                .filter(own -> !own.isEmpty())
                .switchIfEmpty(
                        Mono.error(Problem.of(CallError.NOT_FOUND, "That member has no private pool in the team.")))
                .delayUntil(own -> looks.disclose(by, own, PrivateLooks.Kind.SEARCH, null, reason))
                .flatMap(own -> search(by, own, text));
    }

    private Mono<Trace> search(Investigator by, List<PoolSide> among, String sentence) {
        List<Unsearched> unsearched = new CopyOnWriteArrayList<>();
        return policies.of(by.team().id())
                .flatMap(team -> {
                    GuardPolicy guards = team.policy().guards();
                    String query = new TextInspection(guards).text(sentence.strip());
                    return Flux.fromIterable(among)
                            .flatMap(
                                    side -> ask(side, query, guards).onErrorResume(Problem.class, problem -> {
                                        unsearched.add(new Unsearched(side.pool(), problem));
                                        return Flux.empty();
                                    }),
                                    SIDES_AT_ONCE)
                            .concatWith(verbatim(among, query))
                            .sort(Comparator.comparingDouble(lead -> -lead.score()))
                            .distinct(lead ->
                                    Arrays.asList(lead.documentId(), lead.documentId() == null ? lead.text() : null))
                            .take(MAX_MATCHES)
                            .collectList();
                })
                .delayUntil(leads -> audit.record(receipt(by, among, leads)))
                .flatMapIterable(leads -> leads)
                .concatMap(this::match)
                .collectList()
                .map(matches -> new Trace(matches, List.copyOf(unsearched)));
    }

    private Flux<Lead> ask(PoolSide side, String query, GuardPolicy guards) {
        var search = SearchRequest.plain(query, SearchRequest.Mode.HYBRID, MAX_MATCHES, THRESHOLD, MetadataFilter.NONE);
        return Mono.defer(() -> stores.reader(side).search(side, search))
                .flatMapIterable(hits -> hits)
                .map(hit -> new Lead(
                        side,
                        hit.score(),
                        new TextInspection(guards).text(hit.passage().text()),
                        documentOf(hit.passage())));
    }

    /** The ledger knows a whole write by its fingerprint even while it is queued, after it is deleted, or in an outage. */
    private Flux<Lead> verbatim(List<PoolSide> among, String text) {
        return histories
                .withFingerprint(among, fingerprints.of(text), MAX_MATCHES)
                .flatMapIterable(found -> found)
                .flatMap(history ->
                        sides.find(history.document().sideId()).map(side -> new Lead(side, 1, null, history.id())));
    }

    private Mono<Match> match(Lead lead) {
        return Mono.justOrEmpty(lead.documentId())
                .flatMap(dossiers::find)
                // A stamp is only what a store says, and must not lead to another side's document.
                .filter(dossier ->
                        dossier.history().document().sideId() == lead.side().id())
                .singleOptional()
                .map(dossier -> new Match(lead.side().pool(), lead.score(), lead.text(), dossier.orElse(null)));
    }

    private static AuditEvent receipt(Investigator by, List<PoolSide> among, List<Lead> leads) {
        List<Lead> shown = leads.stream().filter(lead -> lead.text() != null).toList();
        return by.read(
                "memory.trace",
                among,
                shown.stream()
                        .flatMap(lead -> Stream.ofNullable(lead.documentId()))
                        .toList(),
                shown.stream()
                        .filter(lead -> lead.documentId() == null)
                        .map(lead -> lead.side().id())
                        .distinct()
                        .toList());
    }

    private static @Nullable String documentOf(Passage passage) {
        String partId = Disclosure.partOf(passage);
        return partId == null ? null : PartEntry.documentOf(partId);
    }
}
