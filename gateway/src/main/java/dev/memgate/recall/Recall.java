package dev.memgate.recall;

import dev.memgate.access.DistinctHits;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.GuardedPassage;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.input.InputText;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.memory.SideScope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Search and profile, over every side that the tags lead to. */
@Component
@RequiredArgsConstructor
public class Recall {

    /** The most that a store gives for one search. */
    private static final int MOST_HITS = 100;

    private static final int SPARE_HITS = 10;

    /** A profile, and the hits for the query that came with the request for it. */
    public record Briefing(Profile profile, List<SearchHit> hits) {}

    private final ReadableSides sides;
    private final DocumentFinder finder;
    private final GuardedReader reader;
    private final StandingNotes standing;
    private final TextGuard guard;

    public Mono<List<SearchHit>> search(Call call, List<String> tags, SearchRequest search) {
        SearchRequest screened = search.withQuery(guard.query(call, search.query()));
        return sides.forRecall(call, tags, search.filter())
                .flatMap(selection -> hits(call, selection.grants(), screened.withFilter(selection.filter())));
    }

    public Mono<List<SearchHit>> searchWithin(Call call, String documentId, SearchRequest search) {
        SearchRequest screened = search.withQuery(guard.query(call, search.query()));
        MetadataFilter rest =
                SideScope.split(guard.filter(call, search.filter())).rest();
        return finder.one(call, null, documentId).flatMap(document -> {
            MetadataFilter within =
                    MetadataFilter.all(List.of(MetadataFilter.is(ProvenanceStamp.DOCUMENT, document.id()), rest));
            return hits(call, List.of(document.grant()), screened.withFilter(within));
        });
    }

    public Mono<Profile> profile(Call call, String tag, MetadataFilter filter, List<String> buckets) {
        return sides.forRecall(call, List.of(tag), filter)
                .flatMap(selection -> profile(call, selection, buckets))
                .flatMap(profile -> standing.addTo(call, tag, profile));
    }

    /** Either half is answer enough when the other fails. A subscribed pool is only searched, so that it costs one call. */
    public Mono<Briefing> briefing(Call call, String tag, List<String> buckets, SearchRequest search) {
        SearchRequest screened = search.withQuery(guard.query(call, search.query()));
        if (InputText.isBlank(screened.query())) {
            // A search that asks no store always succeeds, and would make an outage look like an empty profile.
            return profile(call, tag, search.filter(), buckets).map(profile -> new Briefing(profile, List.of()));
        }
        return sides.forRecall(call, List.of(tag), search.filter())
                .flatMap(selection -> call.<Mono<Briefing>, Briefing>gather(
                        List.of(
                                profile(call, selection.withoutSubscribed(), buckets)
                                        .map(profile -> new Briefing(profile, List.of())),
                                hits(call, selection.grants(), screened.withFilter(selection.filter()))
                                        .map(hits -> new Briefing(Profile.EMPTY, hits))),
                        half -> half))
                .flatMap(halves -> standing.addTo(call, tag, halves.get(0).profile())
                        .map(profile -> new Briefing(
                                profile, halves.get(halves.size() - 1).hits())));
    }

    /** The best hits of all the sides, each fact once and none of them revealed yet. The query must have been through the guard. */
    Mono<List<GuardedPassage>> best(Call call, List<ReadGrant> grants, SearchRequest search) {
        if (InputText.isBlank(search.query())) {
            return Mono.just(List.of());
        }
        return call.gather(grants, grant -> enoughHits(grant, search)).map(answers -> {
            List<GuardedPassage> ranked =
                    DistinctHits.of(answers.stream().flatMap(List::stream).toList());
            return ranked.subList(0, Math.min(search.limit(), ranked.size()));
        });
    }

    /** Spare hits cost no further call, and fill the places that copies free. Only a side full of copies is asked again. */
    private Mono<List<GuardedPassage>> enoughHits(ReadGrant grant, SearchRequest search) {
        int limit = search.limit();
        int asked = Math.max(limit, Math.min(MOST_HITS, limit + Math.max(limit, SPARE_HITS)));
        return reader.search(grant, search.withLimit(asked))
                .flatMap(hits -> asked >= MOST_HITS
                                || hits.size() < asked
                                || DistinctHits.of(hits).size() >= limit
                        ? Mono.just(hits)
                        : reader.search(grant, search.withLimit(MOST_HITS)).onErrorReturn(Problem.class, hits));
    }

    private Mono<List<SearchHit>> hits(Call call, List<ReadGrant> grants, SearchRequest search) {
        return best(call, grants, search)
                .map(best -> best.stream()
                        .map(found -> new SearchHit(found.reveal(), found.score()))
                        .toList());
    }

    private Mono<Profile> profile(Call call, ReadableSides.Selection selection, List<String> buckets) {
        List<String> names = buckets.stream().map(guard::name).toList();
        return call.gather(selection.grants(), grant -> reader.profile(grant, selection.filter(), names))
                .map(profiles -> {
                    Map<String, List<Profile.Fact>> merged = new LinkedHashMap<>();
                    profiles.stream()
                            .flatMap(profile -> profile.buckets().keySet().stream())
                            .distinct()
                            .forEach(name -> merged.put(
                                    name,
                                    merge(profiles, profile -> profile.buckets().getOrDefault(name, List.of()))));
                    return new Profile(merge(profiles, Profile::lasting), merge(profiles, Profile::recent), merged);
                });
    }

    /** Takes from the sides in turn, since plugins show only the first few facts. */
    private static List<Profile.Fact> merge(List<Profile> profiles, Function<Profile, List<Profile.Fact>> section) {
        List<List<Profile.Fact>> sections = profiles.stream().map(section).toList();
        Map<String, Profile.Fact> byText = new LinkedHashMap<>();
        for (int rank = 0; rank < sections.stream().mapToInt(List::size).max().orElse(0); rank++) {
            for (List<Profile.Fact> facts : sections) {
                if (rank < facts.size()) {
                    byText.putIfAbsent(facts.get(rank).text(), facts.get(rank));
                }
            }
        }
        return List.copyOf(byText.values());
    }
}
