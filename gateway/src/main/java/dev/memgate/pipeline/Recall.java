package dev.memgate.pipeline;

import dev.memgate.input.Text;
import dev.memgate.memory.Filter;
import dev.memgate.memory.Hit;
import dev.memgate.memory.Profile;
import dev.memgate.memory.Scope;
import dev.memgate.memory.Search;
import dev.memgate.memory.Stamp;
import dev.memgate.pipeline.Views.From;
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
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Search and profile, over every side that the tags lead to. */
@Component
public class Recall {

    private static final int HITS_PAST_QUARANTINE = 100;

    /** A profile, and the hits for the query that came with the request for it. */
    public record Briefing(Profile profile, List<Hit> hits) {}

    private record ProfileRequest(Filter filter, List<String> buckets) {}

    private final Views views;
    private final Targets targets;
    private final RecallCache cache;
    private final Stores stores;
    private final Screen screen;
    private final Disclosure disclosure;

    Recall(Views views, Targets targets, RecallCache cache, Stores stores, Screen screen, Disclosure disclosure) {
        this.views = views;
        this.targets = targets;
        this.cache = cache;
        this.stores = stores;
        this.screen = screen;
        this.disclosure = disclosure;
    }

    public Mono<List<Hit>> search(Call call, List<String> tags, Search search) {
        Search screened = search.withQuery(screen.query(call, search.query()));
        return views.select(call, tags, search.filter())
                .flatMap(selection -> merged(call, selection.views(), screened.withFilter(selection.filter())));
    }

    public Mono<List<Hit>> searchWithin(Call call, String documentId, Search search) {
        Search screened = search.withQuery(screen.query(call, search.query()));
        Filter rest = Scope.split(screen.filter(call, search.filter())).rest();
        return targets.one(call, null, documentId).flatMap(target -> {
            Filter within = Filter.all(
                    List.of(Filter.is(Stamp.DOCUMENT, target.document().id()), rest));
            return merged(call, List.of(target.view()), screened.withFilter(within));
        });
    }

    public Mono<Profile> profile(Call call, String tag, Filter filter, List<String> buckets) {
        return views.select(call, List.of(tag), filter).flatMap(selection -> profile(call, selection, buckets));
    }

    /** Either half is answer enough when the other fails. */
    public Mono<Briefing> briefing(Call call, String tag, List<String> buckets, Search search) {
        Search screened = search.withQuery(screen.query(call, search.query()));
        if (Text.isBlank(screened.query())) {
            // A search that asks no store always succeeds, and would make an outage look like an empty profile.
            return profile(call, tag, search.filter(), buckets).map(profile -> new Briefing(profile, List.of()));
        }
        return views.select(call, List.of(tag), search.filter())
                .flatMap(selection -> Views.<Mono<Briefing>, Briefing>gather(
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
    Mono<List<Hit>> hits(Call call, View view, Search search) {
        // Poison is written to rank first, and hiding it must not leave the answer empty.
        Search asked = view.hidden().documents().isEmpty()
                ? search
                : search.withLimit(Math.max(search.limit(), HITS_PAST_QUARANTINE));
        return cache.get(call, view, asked, () -> fetch(view.side(), asked)).map(hits -> {
            List<Hit> shown = new ArrayList<>(hits);
            shown.removeIf(hit -> !Disclosure.isShown(call, view, hit.passage()));
            return shown;
        });
    }

    /** Descriptions that nobody asked for are dropped at once, since they would be half of what is cached and screened. */
    private Mono<List<Hit>> fetch(PoolSide side, Search search) {
        Mono<List<Hit>> found = stores.reader(side).search(side, search);
        return search.describeSources()
                ? found
                : found.map(hits -> hits.stream()
                        .map(hit -> new Hit(hit.passage().withBareSource(), hit.score()))
                        .toList());
    }

    Mono<List<Hit>> merged(Call call, List<View> sides, Search search) {
        if (Text.isBlank(search.query())) {
            return Mono.just(List.of());
        }
        return Views.gather(call, sides, view -> hits(call, view, search).map(hits -> new From<>(view, hits)))
                .map(answers -> best(call, answers, search.limit()));
    }

    private List<Hit> best(Call call, List<From<List<Hit>>> answers, int limit) {
        List<From<Hit>> ranked = new ArrayList<>();
        answers.forEach(answer -> answer.value().forEach(hit -> ranked.add(new From<>(answer.view(), hit))));
        ranked.sort(Comparator.comparingDouble(found -> -found.value().score()));
        List<Hit> shown = new ArrayList<>();
        for (From<Hit> found : ranked.subList(0, Math.min(limit, ranked.size()))) {
            shown.add(new Hit(
                    disclosure.show(call, found.view(), found.value().passage()),
                    found.value().score()));
        }
        return shown;
    }

    private Mono<Profile> profile(Call call, Views.Selection selection, List<String> buckets) {
        var request = new ProfileRequest(
                selection.filter(), buckets.stream().map(screen::name).toList());
        return Views.gather(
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
