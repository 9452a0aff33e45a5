package dev.memgate.pool;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pool that a tag means for one member, and the number of the rule in docs/team-memory.md that says so. */
public record TagResolution(String tag, int rule, PoolName pool) {

    private static final int LINK_RULE = 5;
    private static final int LAST_RULE = 8;

    /** The link is the repository tag to which the member has tied this path tag, if they have. */
    public static TagResolution of(UUID member, Policy policy, String tag, @Nullable String link) {
        return of(member, new Pins(policy.userPool(), policy.projectPool(), policy::pinnedPool), tag, link);
    }

    /** The pool for writes, then those that the tag has without pins or a link, so that neither hides anything. */
    public static List<TagResolution> forReading(UUID member, Policy policy, String tag, @Nullable String link) {
        if (link == null
                && policy.userPool() == null
                && policy.projectPool() == null
                && policy.pinnedPool(tag) == null) {
            return List.of(of(member, Pins.NONE, tag, null));
        }
        Map<PoolName, TagResolution> distinct = new LinkedHashMap<>();
        // A tag that a pin only implies may have memories in the projectPool, where it went before pins implied any.
        var listed = new Pins(policy.userPool(), policy.projectPool(), policy::listedPool);
        Stream.of(
                        of(member, policy, tag, link),
                        of(member, listed, tag, link),
                        of(member, Pins.NONE, tag, link),
                        of(member, Pins.NONE, tag, null))
                .forEach(resolution -> distinct.putIfAbsent(resolution.pool(), resolution));
        return List.copyOf(distinct.values());
    }

    /** Whether no rule but the last applies, so that a pin would share what is now private. */
    public boolean isUnpinned() {
        return rule == LAST_RULE;
    }

    private static TagResolution of(UUID member, Pins pins, String tag, @Nullable String link) {
        TagKind kind = TagKind.of(tag);
        if (kind == TagKind.DEFAULT) {
            return new TagResolution(tag, 1, PoolName.user(member));
        }
        if (kind == TagKind.USER) {
            return new TagResolution(tag, 2, pinnedOr(pins.userPool(), PoolName.user(member)));
        }
        if (kind == TagKind.PERSONAL_PATH) {
            return new TagResolution(tag, 3, PoolName.privateTag(member, tag));
        }
        String pinned = pins.byTag().apply(tag);
        if (pinned != null) {
            return new TagResolution(tag, 4, PoolName.pinned(pinned));
        }
        if (kind == TagKind.PATH && link != null) {
            return new TagResolution(
                    tag, LINK_RULE, of(member, pins, link, null).pool());
        }
        if (kind == TagKind.REPOSITORY) {
            return new TagResolution(tag, 6, pinnedOr(pins.projectPool(), PoolName.repository(tag)));
        }
        if (kind == TagKind.PATH && pins.projectPool() != null) {
            return new TagResolution(tag, 7, PoolName.pinned(pins.projectPool()));
        }
        return new TagResolution(tag, LAST_RULE, PoolName.privateTag(member, tag));
    }

    private static PoolName pinnedOr(@Nullable String pinned, PoolName otherwise) {
        return pinned == null ? otherwise : PoolName.pinned(pinned);
    }

    private record Pins(
            @Nullable String userPool, @Nullable String projectPool, Function<String, @Nullable String> byTag) {
        static final Pins NONE = new Pins(null, null, tag -> null);
    }
}
