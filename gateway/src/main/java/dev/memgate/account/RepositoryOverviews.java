package dev.memgate.account;

import dev.memgate.pool.GitRemote;
import dev.memgate.pool.Policy;
import dev.memgate.pool.RepositoryChoices;
import dev.memgate.team.Team;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Lists the repositories that a person's teams have pinned, for the person to see and settle whose each one is. */
@Component
@RequiredArgsConstructor
public class RepositoryOverviews {

    /** The pin is endorsed if an admin or the teams file made it. */
    public record Claim(String team, String pool, boolean endorsed) {}

    /**
     * One repository, or one tag.
     *
     * @param name its remote as a pin gives it, or else the tag
     * @param inDoubt whether its notes stay private, for some token of the person's, until they choose
     */
    public record Repository(
            String tag,
            String name,
            List<Claim> claims,
            @Nullable String chosen,
            boolean inDoubt) {}

    private final RepositoryChoices choices;

    /** Those in doubt first. Empty for somebody in one team, who has nothing to choose. */
    public Flux<Repository> of(UUID memberId) {
        return choices.of(memberId)
                .filter(places -> places.all().size() > 1)
                .publishOn(Schedulers.boundedElastic())
                .flatMapIterable(places -> {
                    Map<String, String> names = new TreeMap<>();
                    Map<String, List<Claim>> claims = new HashMap<>();
                    places.choices().keySet().forEach(tag -> names.put(tag, tag));
                    // The other addresses of a pinned remote are chosen with it, and are not listed apart.
                    places.all()
                            .forEach(place -> place.policy()
                                    .policy()
                                    .pins()
                                    .forEach(pin -> names.keySet().removeAll(pin.impliedTags())));
                    for (RepositoryChoices.Place place : places.all()) {
                        for (Policy.Pin pin : place.policy().policy().pins()) {
                            namesByTag(pin).forEach((tag, name) -> {
                                names.put(tag, name);
                                claims.computeIfAbsent(tag, none -> new ArrayList<>())
                                        .add(new Claim(
                                                place.team().name(),
                                                pin.pool(),
                                                place.policy().isPinEndorsed(tag)));
                            });
                        }
                    }
                    return names.entrySet().stream()
                            .map(named -> repository(
                                    places,
                                    named.getKey(),
                                    named.getValue(),
                                    claims.getOrDefault(named.getKey(), List.of())))
                            .sorted(Comparator.comparing((Repository one) -> !one.inDoubt())
                                    .thenComparing(Repository::name))
                            .toList();
                });
    }

    private static Map<String, String> namesByTag(Policy.Pin pin) {
        Map<String, String> names = new HashMap<>();
        pin.tags().forEach(tag -> names.put(tag, tag));
        pin.remotes()
                .forEach(address -> Stream.ofNullable(GitRemote.parse(address))
                        .forEach(remote -> names.put(remote.tag(), address)));
        return names;
    }

    private static Repository repository(RepositoryChoices.Places places, String tag, String name, List<Claim> claims) {
        String chosen = places.all().stream()
                .map(RepositoryChoices.Place::team)
                .filter(team -> team.id().equals(places.choices().get(tag)))
                .map(Team::name)
                .findFirst()
                .orElse(null);
        boolean someTeamHasNoPin = claims.size() < places.all().size();
        return new Repository(
                tag,
                name,
                claims,
                chosen,
                chosen == null
                        && someTeamHasNoPin
                        && (claims.size() > 1 || !claims.get(0).endorsed()));
    }
}
