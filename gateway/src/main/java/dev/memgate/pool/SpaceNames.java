package dev.memgate.pool;

import dev.memgate.identity.Caller;
import dev.memgate.identity.TokenReach;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Turns what a model calls a space into a tag: a git remote, a repository's or a pool's name, or a label that a search
 * gave. It checks no rights, and only MCP uses it, since in the other dialects a tag is always just a tag.
 */
@Component
@RequiredArgsConstructor
public class SpaceNames {

    /** Without a scheme, a user or a dotted host, text with a colon is more likely a tag than an ssh alias. */
    private static final Pattern REMOTE = Pattern.compile("[a-zA-Z][\\w+.-]*://|[^/:@]+@|[^/:.]+\\.[^/:]+:");

    private static final Pattern REPOSITORY_NAME = Pattern.compile("repo_(.+)__[0-9a-fA-F]{16}");

    /** A shared pool that the caller can name. The spellings are folded. */
    public record Space(String name, String tag, String team, Set<String> spellings) {}

    /**
     * What a name stands for.
     *
     * @param ownTag the name itself, where the caller already has a private pool under it as a tag
     */
    public record Meaning(String tag, @Nullable String ownTag) {

        public List<String> forReading() {
            return Stream.concat(Stream.of(tag), Stream.ofNullable(ownTag)).toList();
        }
    }

    private final RepositoryChoices choices;
    private final Pools pools;

    public Mono<Meaning> resolve(Caller caller, String name) {
        if (TagKind.of(name) != TagKind.OTHER) {
            return Mono.just(new Meaning(name, null));
        }
        return places(caller)
                .flatMap(places -> places.stream()
                                .anyMatch(place -> place.policy().policy().pinnedPool(name) != null)
                        ? Mono.just(name)
                        : Mono.justOrEmpty(spelledOut(name.strip()))
                                .switchIfEmpty(Mono.defer(() -> matching(caller, name))))
                .filter(tag -> !tag.equals(name))
                .flatMap(tag -> isOwnTag(caller, name).map(own -> new Meaning(tag, own ? name : null)))
                .defaultIfEmpty(new Meaning(name, null));
    }

    /** Those of the token's home team, and those that its holder's other teams have pinned if it can follow there. */
    public Mono<List<Space>> shared(Caller caller) {
        return places(caller)
                .flatMapIterable(places -> places)
                .concatMap(place -> {
                    Policy policy = place.policy().policy();
                    String team = place.team().name();
                    Flux<Space> pinned = Flux.fromIterable(policy.pins())
                            .flatMapIterable(pin -> pinned(pin, team).toList());
                    if (!place.team().id().equals(caller.homeTeamId())) {
                        return pinned;
                    }
                    return Flux.concat(
                            pinned,
                            teamWide(policy.projectPool(), SharedPool.ANY_REPOSITORY, team),
                            teamWide(policy.userPool(), SharedPool.ANY_USER, team),
                            pools.ofMember(caller.homeTeamId(), caller.memberId())
                                    .map(PoolSide::pool)
                                    .distinct()
                                    .filter(label -> label.startsWith("repository:")
                                            && !SharedPool.of(policy, label).former())
                                    .map(label -> ofRepository(SharedPool.tagFor(policy, label), team)));
                })
                .distinct(space -> List.of(space.team(), space.name()))
                .collectList();
    }

    /** The end of a sentence that tells a model what it can choose from. */
    public static String choices(List<Space> spaces) {
        String names = spaces.stream()
                .limit(30)
                .map(space -> spaces.stream()
                                        .filter(other -> other.spellings().contains(NameRules.fold(space.name())))
                                        .count()
                                > 1
                        ? space.tag()
                        : space.name())
                .collect(Collectors.joining(", "));
        return "the repository's git remote" + (names.isEmpty() ? "" : ", or one of " + names);
    }

    private Mono<List<RepositoryChoices.Place>> places(Caller caller) {
        return choices.of(caller.memberId())
                .map(places -> places.all().stream()
                        .filter(place -> caller.reach() == TokenReach.FOLLOWS
                                || place.team().id().equals(caller.homeTeamId()))
                        .toList());
    }

    private Mono<Boolean> isOwnTag(Caller caller, String name) {
        return pools.sidesOf(caller.homeTeamId(), PoolName.privateTag(caller.memberId(), name), caller.memberId())
                .map(own -> !own.isEmpty());
    }

    /** A name that fits several spaces is refused, unless it is a tag that the caller already uses. */
    private Mono<String> matching(Caller caller, String name) {
        String folded = NameRules.fold(name).replaceFirst("\\.git$", "");
        return shared(caller).flatMap(spaces -> {
            List<Space> found = spaces.stream()
                    .filter(space -> space.spellings().contains(folded)
                            || space.spellings().contains(folded.replaceAll("[-. ]", "_")))
                    .toList();
            if (found.size() > 1) {
                return isOwnTag(caller, name)
                        .flatMap(own -> own
                                ? Mono.empty()
                                : Mono.error(Problem.invalid(
                                        "containerTag", "fits several spaces. Give " + choices(found))));
            }
            return Mono.justOrEmpty(found.stream().findFirst().map(Space::tag));
        });
    }

    private static @Nullable String spelledOut(String name) {
        GitRemote remote = REMOTE.matcher(name).lookingAt() ? GitRemote.parse(name) : null;
        if (remote != null) {
            return remote.tag();
        }
        String tag = name.replaceFirst("^(repository|private:tag):(?=.)", "");
        return name.equals("private:user") ? TagKind.DEFAULT_TAG : tag.equals(name) ? null : tag;
    }

    private static Stream<Space> pinned(Policy.Pin pin, String team) {
        Set<String> spellings = new HashSet<>(poolSpellings(pin.pool(), team));
        for (String remote : pin.remotes()) {
            // Every ending of host/owner/name, so that "widgets" and "acme/widgets" both fit.
            List<String> steps = List.of(NameRules.fold(remote)
                    .replaceFirst("^.*(://|@)", "")
                    .replaceFirst("(\\.git)?/*$", "")
                    .split("[:/]+"));
            IntStream.range(0, steps.size())
                    .forEach(from -> spellings.add(String.join("/", steps.subList(from, steps.size()))));
        }
        return pin.listedTags().limit(1).map(tag -> new Space(pin.pool(), tag, team, spellings));
    }

    private static Mono<Space> teamWide(@Nullable String pool, String tag, String team) {
        return Mono.justOrEmpty(pool).map(name -> new Space(name, tag, team, poolSpellings(name, team)));
    }

    private static Set<String> poolSpellings(String pool, String team) {
        return Set.of(pool, PoolName.pinned(pool).label(), team + "/" + pool);
    }

    private static Space ofRepository(String tag, String team) {
        String name = REPOSITORY_NAME.matcher(tag).replaceFirst("$1");
        return new Space(name, tag, team, Set.of(NameRules.fold(name)));
    }
}
