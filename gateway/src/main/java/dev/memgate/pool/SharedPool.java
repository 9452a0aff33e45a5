package dev.memgate.pool;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a policy says of one shared pool.
 *
 * @param pool its label
 * @param former whether no tag writes to it any more
 */
public record SharedPool(
        String pool,
        boolean former,
        boolean userPool,
        boolean projectPool,
        List<String> remotes,
        List<String> tags,
        boolean review,
        boolean published) {

    /** Tags of these shapes lead to a team's project pool and user pool, which have no tag of their own. */
    static final String ANY_REPOSITORY = "repo_any__0000000000000000";

    static final String ANY_USER = "omp_user_0000000000000000";

    private static final String REPOSITORY = PoolName.repository("").label();

    /** The labels of the pools that the policy names, written to or not. */
    public static Set<String> namedBy(Policy policy) {
        Stream<String> teamWide =
                Stream.of(policy.userPool(), policy.projectPool()).filter(Objects::nonNull);
        return Stream.concat(teamWide, policy.pins().stream().map(Policy.Pin::pool))
                .map(name -> PoolName.pinned(name).label())
                .collect(Collectors.toSet());
    }

    public static SharedPool of(Policy policy, String label) {
        List<Policy.Pin> pins = pins(policy, label);
        boolean user = isLabel(policy.userPool(), label);
        boolean project = isLabel(policy.projectPool(), label);
        return new SharedPool(
                label,
                !user && !project && pins.isEmpty() && !isOwnRepositoryPool(policy, label),
                user,
                project,
                pins.stream().flatMap(pin -> pin.remotes().stream()).toList(),
                pins.stream().flatMap(pin -> pin.tags().stream()).toList(),
                policy.reviews(label),
                policy.sharing().publish().stream().anyMatch(name -> isLabel(name, label)));
    }

    /** A tag that leads to the pool, to file a note under. A team-wide pool has no one tag, so its label serves. */
    public static String tagFor(Policy policy, String label) {
        return label.startsWith(REPOSITORY)
                ? label.substring(REPOSITORY.length())
                : pins(policy, label).stream()
                        .flatMap(Policy.Pin::listedTags)
                        .findFirst()
                        .orElse(label);
    }

    /** A tag whose writes go to the pool. It fails for a former pool, which has none. */
    public static String leadingTag(Policy policy, String label) {
        SharedPool pool = of(policy, label);
        if (pool.former()) {
            throw Problem.of(CallError.CONFLICT, "No tag writes to that pool, so it takes no new memories.");
        }
        String tag = tagFor(policy, label);
        return !tag.equals(label) ? tag : pool.projectPool() ? ANY_REPOSITORY : ANY_USER;
    }

    private static boolean isOwnRepositoryPool(Policy policy, String label) {
        if (!label.startsWith(REPOSITORY)) {
            return false;
        }
        // A repository's tag resolves alike for every member.
        TagResolution resolved = TagResolution.of(new UUID(0, 0), policy, tagFor(policy, label), null);
        return resolved.pool().label().equals(label);
    }

    public static List<Policy.Pin> pins(Policy policy, String label) {
        return policy.pins().stream().filter(pin -> isLabel(pin.pool(), label)).toList();
    }

    private static boolean isLabel(@Nullable String name, String label) {
        return name != null && PoolName.pinned(name).label().equals(label);
    }
}
