package dev.memgate.pool;

import dev.memgate.guard.GuardPolicy;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A team's rules. Pool names are lower case.
 *
 * @param userPool one user pool for the whole team
 * @param projectPool one project pool for the whole team
 * @param sharedCaptures whether transcripts go to the shared side of a pool
 */
public record Policy(
        @Nullable String userPool,
        @Nullable String projectPool,
        boolean sharedCaptures,
        String store,
        boolean fileUploads,
        List<Pin> pins,
        Limits limits,
        GuardPolicy guards) {

    static final String PIN_ENTRY = "pin:";

    /**
     * Sends tags to a shared pool. The remote tags are those that plugins derive from the remotes, and the implied tags
     * those that they derive from the same repositories' other addresses.
     */
    public record Pin(
            String pool, List<String> remotes, List<String> tags, Set<String> remoteTags, Set<String> impliedTags) {

        public Stream<String> listedTags() {
            return Stream.concat(remoteTags.stream().sorted(), tags.stream());
        }
    }

    public record Limits(
            int recallPerMinute, int recallBurst, int teamRecallPerMinute, int writeMegabytesPerDay, int backlog) {}

    /** The shared pool that a pin gives this tag. A pin that lists it wins, and two pools that only imply it cancel out. */
    public @Nullable String pinnedPool(String tag) {
        String listed = listedPool(tag);
        if (listed != null || pins.isEmpty()) {
            return listed;
        }
        List<String> implied = pins.stream()
                .filter(pin -> pin.impliedTags().contains(tag))
                .map(Pin::pool)
                .distinct()
                .toList();
        return implied.size() == 1 ? implied.get(0) : null;
    }

    /** The shared pool of the pin that lists this tag, or the very remote that it is derived from. */
    @Nullable
    String listedPool(String tag) {
        for (Pin pin : pins) {
            if (pin.tags().contains(tag) || pin.remoteTags().contains(tag)) {
                return pin.pool();
            }
        }
        return null;
    }

    /** What can draw on other teams: each tag that a pin lists. */
    Set<String> reachingEntries() {
        return pins.stream()
                .flatMap(Pin::listedTags)
                .map(tag -> PIN_ENTRY + tag)
                .collect(Collectors.toSet());
    }
}
