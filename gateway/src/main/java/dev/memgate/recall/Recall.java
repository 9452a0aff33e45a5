package dev.memgate.recall;

import dev.memgate.access.Disclosure;
import dev.memgate.access.DocumentFinder;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.access.ReadableSides.From;
import dev.memgate.access.RecallCache;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.input.InputText;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.memory.SideScope;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.Stores;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Search and profile, over every side that the tags lead to. */
@Component
@RequiredArgsConstructor
public class Recall {

    private static final int HITS_PAST_QUARANTINE = 100;

    /** A profile, and the hits for the query that came with the request for it. */
    public record Briefing(Profile profile, List<SearchHit> hits) {}

    private record ProfileRequest(MetadataFilter filter, List<String> buckets) {}

    private final ReadableSides views;
    private final DocumentFinder finder;
    private final RecallCache cache;
    private final Stores stores;
    private final TextGuard guard;
    private final Disclosure disclosure;

    public Mono<List<SearchHit>> search(Call call, List<String> tags, SearchRequest search) {
        SearchRequest screened = search.withQuery(guard.query(call, search.query()));
        return views.select(call, tags, search.filter())
                .flatMap(selection -> merged(call, selection.views(), screened.withFilter(selection.filter())));
    }

    public Mono<List<SearchHit>> searchWithin(Call call, String documentId, SearchRequest search) {
        SearchRequest screened = search.withQuery(guard.query(call, search.query()));
        MetadataFilter rest =
                SideScope.split(guard.filter(call, search.filter())).rest();
        return finder.one(call, null, documentId).flatMap(target -> {
            MetadataFilter within = MetadataFilter.all(List.of(
                    MetadataFilter.is(
                            ProvenanceStamp.DOCUMENT, target.document().id()),
                    rest));
            return merged(call, List.of(target.view()), screened.withFilter(within));
        });
    }

    public Mono<Profile> profile(Call call, String tag, MetadataFilter filter, List<String> buckets) {
        return views.select(call, List.of(tag), filter).flatMap(selection -> profile(call, selection, buckets));
    }

    /** Either half is answer enough when the other fails. */
    public Mono<Briefing> briefing(Call call, String tag, List<String> buckets, SearchRequest search) {
        SearchRequest screened = search.withQuery(guard.query(call, search.query()));
        if (InputText.isBlank(screened.query())) {
            // A search that asks no store always succeeds, and would make an outage look like an empty profile.
            return profile(call, tag, search.filter(), buckets).map(profile -> new Briefing(profile, List.of()));
        }
        return views.select(call, List.of(tag), search.filter())
                .flatMap(selection -> ReadableSides.<Mono<Briefing>, Briefing>gather(
                        call,
                        List.of(
                                profile(call, selection, buckets).map(profile -> new Briefing(profile, List.of())),
                                merged(call, selection.views(), screened.withFilter(selection.filter()))
                                        .map(hits -> new Briefing(Profile.EMPTY, hits))),
                        half -> half))
                .map(halves -> new Briefing(
                        halves.get(0).profile(), halves.get(halves.size() - 1).hits()));
    }

    /** The hits of one side as its store gave them, less what is hidden. */
    public Mono<List<SearchHit>> hits(Call call, ReadGrant view, SearchRequest search) {
        // Poison is written to rank first, and hiding it must not leave the answer empty.
        SearchRequest asked = view.hidden().documents().isEmpty()
                ? search
                : search.withLimit(Math.max(search.limit(), HITS_PAST_QUARANTINE));
        return cache.get(call, view, asked, () -> fetch(view.side(), asked)).map(hits -> {
            List<SearchHit> shown = new ArrayList<>(hits);
            shown.removeIf(hit -> !Disclosure.isShown(call, view, hit.passage()));
            return shown;
        });
    }

    /** Descriptions that nobody asked for are dropped at once, since they would be half of what is cached and screened. */
    private Mono<List<SearchHit>> fetch(PoolSide side, SearchRequest search) {
        Mono<List<SearchHit>> found = stores.reader(side).search(side, search);
        return search.describeSources()
                ? found
                : found.map(hits -> hits.stream()
                        .map(hit -> new SearchHit(hit.passage().withBareSource(), hit.score()))
                        .toList());
    }

    Mono<List<SearchHit>> merged(Call call, List<ReadGrant> sides, SearchRequest search) {
        if (InputText.isBlank(search.query())) {
            return Mono.just(List.of());
        }
        return ReadableSides.gather(
                        call, sides, view -> hits(call, view, search).map(hits -> new From<>(view, hits)))
                .map(answers -> best(call, answers, search.limit()));
    }

    private List<SearchHit> best(Call call, List<From<List<SearchHit>>> answers, int limit) {
        List<From<SearchHit>> ranked = new ArrayList<>();
        answers.forEach(answer -> answer.value().forEach(hit -> ranked.add(new From<>(answer.view(), hit))));
        ranked.sort(Comparator.comparingDouble(found -> -found.value().score()));
        List<SearchHit> shown = new ArrayList<>();
        for (From<SearchHit> found : ranked.subList(0, Math.min(limit, ranked.size()))) {
            shown.add(new SearchHit(
                    disclosure.show(call, found.view(), found.value().passage()),
                    found.value().score()));
        }
        return shown;
    }

    private Mono<Profile> profile(Call call, ReadableSides.Selection selection, List<String> buckets) {
        var request = new ProfileRequest(
                selection.filter(), buckets.stream().map(guard::name).toList());
        return ReadableSides.gather(
                        call,
                        selection.views(),
                        view -> cache.get(
                                        call,
                                        view,
                                        request,
                                        () -> stores.reader(view.side())
                                                .profile(view.side(), request.filter(), request.buckets()))
                                .map(profile -> new From<>(view, profile)))
                .map(profiles -> {
                    Map<String, List<Profile.Fact>> merged = new LinkedHashMap<>();
                    profiles.stream()
                            .flatMap(profile -> profile.value().buckets().keySet().stream())
                            .distinct()
                            .forEach(name -> merged.put(
                                    name,
                                    merge(
                                            call,
                                            profiles,
                                            profile -> profile.buckets().getOrDefault(name, List.of()))));
                    return new Profile(
                            merge(call, profiles, Profile::lasting), merge(call, profiles, Profile::recent), merged);
                });
    }

    /** Takes from the sides in turn, since plugins show only the first few facts. */
    private List<Profile.Fact> merge(
            Call call, List<From<Profile>> profiles, Function<Profile, List<Profile.Fact>> section) {
        int longest = profiles.stream()
                .mapToInt(profile -> section.apply(profile.value()).size())
                .max()
                .orElse(0);
        Set<String> said = new HashSet<>();
        List<Profile.Fact> merged = new ArrayList<>();
        for (int rank = 0; rank < longest; rank++) {
            for (From<Profile> profile : profiles) {
                List<Profile.Fact> facts = section.apply(profile.value());
                if (rank < facts.size()
                        && Disclosure.isShown(call, profile.view(), facts.get(rank))
                        && said.add(facts.get(rank).text())) {
                    merged.add(disclosure.show(call, profile.view(), facts.get(rank)));
                }
            }
        }
        return merged;
    }
}
