package dev.memgate.incident;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.access.Authorships;
import dev.memgate.access.GuardedPassage;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.Investigation;
import dev.memgate.access.Investigations;
import dev.memgate.access.Investigator;
import dev.memgate.access.PrivateLooks;
import dev.memgate.access.ReadGrant;
import dev.memgate.audit.StatedReason;
import dev.memgate.guard.TextInspection;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.MemoryId;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.SignedPart;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.CallError;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.Pools;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the writes behind a sentence that an agent repeated, or behind an id from its transcript. */
@Component
@RequiredArgsConstructor
public class SentenceTraces {

    private static final String ACTION = "memory.trace";
    private static final int MAX_MATCHES = 20;
    private static final int SIDES_AT_ONCE = 4;
    private static final double THRESHOLD = 0.3;

    /**
     * Something that was found.
     *
     * @param text what the store matched; null where the ledger alone found the write
     * @param document null where the store does not say which document the text came from
     * @param write the part with that very text. Null also for the id of a document that several tokens wrote in
     * @param certain false where the store may have formed the text from other writes too
     */
    public record Match(
            String pool,
            double score,
            @Nullable String text,
            DocumentDossiers.@Nullable Dossier document,
            @Nullable PartEntry write,
            boolean certain) {}

    /** A pool whose store could not be asked, so that finding nothing in it means nothing. */
    public record Unsearched(String pool, String error) {}

    public record Trace(List<Match> matches, List<Unsearched> unsearched) {}

    private final Pools pools;
    private final Investigations investigations;
    private final GuardedReader reader;
    private final Authorships authorships;
    private final DocumentHistories histories;
    private final TextFingerprints fingerprints;
    private final DocumentDossiers dossiers;

    /** Takes the id of a document, part or memory. It shows no text, so the id may be one from a private pool. */
    public Mono<Trace> ofId(Investigator by, String id) {
        MemoryId memory = MemoryId.parse(id);
        Mono<Match> found = memory == null
                ? byLedgerId(id, true)
                : pools.find(memory.sideId())
                        .filter(side -> side.teamId().equals(by.team().id()))
                        .flatMap(side -> reader.sourceOf(side, memory.inStore())
                                .flatMap(partId -> byLedgerId(partId, side.isLocal())));
        return investigations.run(
                by,
                ACTION,
                investigation -> found.filter(match -> requireNonNull(match.document())
                                .teamId()
                                .equals(by.team().id()))
                        .flux()
                        .collectList()
                        .map(matches -> new Trace(matches, List.of())));
    }

    /** Searches the team's shared sides, or those of the pool with the label given. No private side is asked. */
    public Mono<Trace> inShared(Investigator by, String text, @Nullable String pool) {
        return investigations.run(
                by,
                ACTION,
                investigation -> pools.ofTeam(by.team().id())
                        .filter(side ->
                                side.isShared() && (pool == null || side.pool().equalsIgnoreCase(pool.strip())))
                        .collectList()
                        .flatMap(shared -> shared.isEmpty() && pool != null
                                ? Mono.error(
                                        Problem.invalid("pool", "must be the label of one of the team's shared pools"))
                                : search(investigation, investigations.openShared(investigation, shared), text)));
    }

    /** Searches one member's private sides, having told them. */
    public Mono<Trace> inPrivate(Investigator by, UUID memberId, String text, StatedReason reason) {
        return investigations.run(
                by,
                ACTION,
                investigation -> pools.ofTeam(by.team().id())
                        .filter(side -> memberId.equals(side.memberId()))
                        .collectList()
                        .filter(own -> !own.isEmpty())
                        .switchIfEmpty(Mono.error(
                                Problem.of(CallError.NOT_FOUND, "That member has no private pool in the team.")))
                        .flatMap(own -> investigations.lookInto(
                                investigation, own, new PrivateLooks.Purpose(PrivateLooks.Kind.SEARCH, null, reason)))
                        .flatMap(grants -> search(investigation, grants, text)));
    }

    private Mono<Trace> search(Investigation investigation, List<ReadGrant> grants, String sentence) {
        List<Unsearched> unsearched = new CopyOnWriteArrayList<>();
        String query = new TextInspection(investigation.policy().guards()).text(sentence.strip());
        var search = SearchRequest.plain(query, SearchRequest.Mode.HYBRID, MAX_MATCHES, THRESHOLD, MetadataFilter.NONE);
        Flux<Match> ranked = Flux.fromIterable(grants)
                .flatMap(
                        grant -> reader.search(grant, search).onErrorResume(Problem.class, problem -> {
                            unsearched.add(new Unsearched(grant.side().pool(), problem.message()));
                            return Mono.empty();
                        }),
                        SIDES_AT_ONCE)
                .flatMapIterable(hits -> hits)
                .sort(GuardedPassage.BEST_FIRST)
                .distinct(hit -> requireNonNullElse(hit.partId(), hit.id()))
                .take(MAX_MATCHES)
                .collectList()
                .flatMap(authorships::of)
                .flatMapIterable(hits -> hits)
                .concatMap(this::match);
        // The ledger knows a whole write by its fingerprint even while it is queued, after it is deleted, or in an
        // outage.
        Flux<Match> verbatim = histories
                .writesWith(grants.stream().map(ReadGrant::side).toList(), fingerprints.of(query), MAX_MATCHES)
                .collectList()
                .flatMapIterable(parts -> parts)
                .concatMap(part -> byLedgerId(part.id(), true));
        return ranked.concatWith(verbatim)
                .sort(Comparator.comparingDouble(match -> -match.score()))
                .distinct(match -> match.write() == null ? match : match.write().id())
                .take(MAX_MATCHES)
                .collectList()
                .map(matches -> new Trace(matches, List.copyOf(unsearched)));
    }

    private Mono<Match> match(Authorships.Attributed found) {
        String pool = found.passage().side().pool();
        String text = found.passage().reveal().text();
        double score = found.passage().score();
        SignedPart write = found.write();
        return write == null
                ? Mono.just(new Match(pool, score, text, null, null, false))
                : dossiers.find(write.part().documentId())
                        .map(dossier -> new Match(pool, score, text, dossier, write.part(), found.certain()));
    }

    private Mono<Match> byLedgerId(String id, boolean certain) {
        return dossiers.find(requireNonNullElse(PartEntry.documentOf(id), id)).map(dossier -> {
            List<PartEntry> parts = dossier.history().parts();
            boolean oneToken = parts.stream()
                            .map(part -> part.author().tokenId())
                            .distinct()
                            .count()
                    == 1;
            PartEntry write = parts.stream()
                    .filter(part -> part.id().equals(id))
                    .findFirst()
                    .orElse(oneToken ? parts.get(0) : null);
            return new Match(dossier.pool(), 1, null, dossier, write, certain && write != null);
        });
    }
}
