package dev.memgate.access;

import dev.memgate.access.AccessRules.RepositoryFacts;
import dev.memgate.access.AccessRules.RepositoryFacts.Chosen;
import dev.memgate.call.IncomingCall;
import dev.memgate.call.TeamChooser;
import dev.memgate.http.PublicUrl;
import dev.memgate.identity.Caller;
import dev.memgate.identity.TokenReach;
import dev.memgate.ledger.DocumentPlaces;
import dev.memgate.pool.Policy;
import dev.memgate.pool.Pools;
import dev.memgate.pool.RepositoryChoices;
import dev.memgate.pool.RepositoryChoices.Place;
import dev.memgate.pool.RepositoryChoices.Places;
import dev.memgate.pool.SharedPool;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TagLinks;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the team that a repository belongs to for one person: it gathers the facts, and asks {@link AccessRules}. */
@Component
@RequiredArgsConstructor
public class RepositoryTeams implements TeamChooser {

    /** Where a tag leads. With a doubt, that is the home team, and nothing written under the tag may be shared. */
    record Destination(
            UUID teamId,
            RepositoryVerdict verdict,
            @Nullable String doubt) {}

    private final RepositoryChoices choices;
    private final TagLinks links;
    private final Pools pools;
    private final DocumentPlaces documents;
    private final PublicUrl publicUrl;

    /** A change follows only if all its tags agree. A read follows the first of its tags that leads away. */
    @Override
    public Mono<Caller> choose(IncomingCall incoming, boolean isChange) {
        Caller caller = incoming.caller();
        if (caller.reach() != TokenReach.FOLLOWS || choices.isKnownToHaveOneTeam(caller.memberId())) {
            return Mono.just(caller);
        }
        return choices.of(caller.memberId())
                .flatMap(places -> places.all().size() < 2
                        ? Mono.just(caller)
                        : incoming.subjects()
                                .flatMapMany(subjects -> subjects.tags().isEmpty()
                                        ? teamsHolding(caller, places, subjects.ids())
                                        : Flux.fromIterable(subjects.tags())
                                                .concatMap(tag -> of(caller, places, tag))
                                                .map(Destination::teamId))
                                .distinct()
                                .collectList()
                                .filter(teams -> !isChange || teams.size() == 1)
                                .flatMapIterable(teams -> teams)
                                .filter(team -> !team.equals(caller.homeTeamId()))
                                .next()
                                .mapNotNull(team -> place(places, team))
                                .map(place -> caller.in(place.membership()))
                                .defaultIfEmpty(caller));
    }

    Mono<Destination> of(Caller caller, String tag) {
        return caller.reach() == TokenReach.ONE_TEAM
                ? Mono.just(home(caller))
                : choices.of(caller.memberId()).flatMap(places -> of(caller, places, tag));
    }

    private Mono<Destination> of(Caller caller, Places places, String tag) {
        if (places.all().size() < 2 || !TagKind.of(tag).isPinnable()) {
            return Mono.just(home(caller));
        }
        // As within one team, a pin of the path tag itself comes before its link to a repository.
        boolean named =
                places.choices().containsKey(tag) || places.all().stream().anyMatch(place -> pins(place, tag));
        return named || TagKind.of(tag) != TagKind.PATH
                ? Mono.just(decide(caller, places, tag))
                : links.of(caller).map(linked -> decide(caller, places, linked.getOrDefault(tag, tag)));
    }

    private Destination decide(Caller caller, Places places, String tag) {
        Map<Boolean, List<Place>> pinnedAtHome = places.all().stream()
                .filter(place -> pins(place, tag))
                .collect(Collectors.partitioningBy(place -> place.team().id().equals(caller.homeTeamId())));
        List<Place> claims = pinnedAtHome.getOrDefault(false, List.of());
        Place chosen = place(places, places.choices().get(tag));
        var facts = new RepositoryFacts(
                chosen == null
                        ? Chosen.NONE
                        : chosen.team().id().equals(caller.homeTeamId()) ? Chosen.HOME : Chosen.ANOTHER,
                !pinnedAtHome.getOrDefault(true, List.of()).isEmpty(),
                claims.size(),
                claims.stream().anyMatch(place -> place.policy().isPinEndorsed(tag)));
        RepositoryVerdict verdict = AccessRules.follow(caller.reach() == TokenReach.FOLLOWS, facts);
        List<Place> others = chosen == null ? claims : List.of(chosen);
        UUID team = verdict == RepositoryVerdict.FOLLOW ? others.get(0).team().id() : caller.homeTeamId();
        return new Destination(team, verdict, doubt(verdict, others));
    }

    private @Nullable String doubt(RepositoryVerdict verdict, List<Place> others) {
        if (verdict == RepositoryVerdict.HOME || verdict == RepositoryVerdict.FOLLOW) {
            return null;
        }
        String teams = others.stream().map(place -> place.team().name()).collect(Collectors.joining(" and "));
        String choose = "so its notes stay private until you choose its team at %s/ui/me/repositories."
                .formatted(publicUrl.origin());
        return switch (verdict) {
            case CONTESTED -> "The teams %s each claim this repository, %s".formatted(teams, choose);
            case UNCONFIRMED ->
                "The team %s claims this repository and no admin has confirmed that, %s".formatted(teams, choose);
            default ->
                "This repository belongs to %s, where this older token cannot follow, so its notes stay private. Run npx %s/connect.tgz again."
                        .formatted(teams, publicUrl.origin());
        };
    }

    /** An id alone leads to another team only if a tag of its pool does. */
    private Flux<UUID> teamsHolding(Caller caller, Places places, List<String> ids) {
        return documents
                .of(ids)
                .concatMap(held -> pools.find(held.sideId()).flatMap(side -> {
                    Place place = place(places, side.teamId());
                    if (place == null || (!side.isShared() && !caller.memberId().equals(side.memberId()))) {
                        return Mono.empty();
                    }
                    Stream<String> pinned = SharedPool.pins(place.policy().policy(), side.pool()).stream()
                            .flatMap(Policy.Pin::listedTags);
                    Stream<String> others = Stream.of(
                            held.tag(), SharedPool.tagFor(place.policy().policy(), side.pool()));
                    return Flux.fromStream(Stream.concat(others, pinned))
                            .concatMap(tag -> of(caller, places, tag))
                            .map(Destination::teamId)
                            .filter(side.teamId()::equals)
                            .next();
                }));
    }

    private static Destination home(Caller caller) {
        return new Destination(caller.homeTeamId(), RepositoryVerdict.HOME, null);
    }

    private static boolean pins(Place place, String tag) {
        return place.policy().policy().pinnedPool(tag) != null;
    }

    private static @Nullable Place place(Places places, @Nullable UUID teamId) {
        return places.all().stream()
                .filter(place -> place.team().id().equals(teamId))
                .findFirst()
                .orElse(null);
    }
}
