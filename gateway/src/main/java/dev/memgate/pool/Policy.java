package dev.memgate.pool;

import dev.memgate.guard.GuardPolicy;
import dev.memgate.memory.WriteKind;
import java.time.Duration;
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
        GuardPolicy guards,
        Sharing sharing,
        Keeping keeping) {

    static final String PIN_ENTRY = "pin:";
    static final String SUBSCRIPTION_ENTRY = "subscribe:";

    /**
     * Sends tags to a shared pool. The remote tags are those that plugins derive from the remotes, and the implied tags
     * those that they derive from the same repositories' other addresses.
     *
     * @param review whether its pool is under review, or null to go by the team
     */
    public record Pin(
            String pool,
            List<String> remotes,
            List<String> tags,
            Set<String> remoteTags,
            Set<String> impliedTags,
            @Nullable Boolean review) {

        public Stream<String> listedTags() {
            return Stream.concat(remoteTags.stream().sorted(), tags.stream());
        }
    }

    public record Limits(
            int recallPerMinute, int recallBurst, int teamRecallPerMinute, int writeMegabytesPerDay, int backlog) {}

    /**
     * How notes come into the team's shared pools, and go beyond them.
     *
     * @param review whether a member's shared note waits for an owner
     * @param publish the pools that other teams may subscribe to
     * @param subscribe other teams' pools, each as team/pool
     */
    public record Sharing(boolean review, List<String> publish, List<String> subscribe) {}

    /**
     * What the team keeps, and for how long after a document's last write. A null time means for ever.
     *
     * @param transcripts false if transcripts are acknowledged and not kept
     * @param urlContent whether content that is only a URL is taken
     */
    public record Keeping(
            boolean transcripts,
            @Nullable Duration transcriptsFor,
            @Nullable Duration notesFor,
            boolean urlContent) {
        public @Nullable Duration timeFor(WriteKind kind) {
            return kind == WriteKind.TRANSCRIPT ? transcriptsFor : notesFor;
        }
    }

    /** Whether a member's writes to the shared pool with this label wait for an owner. Of two pins that disagree, review wins. */
    public boolean reviews(String label) {
        Boolean pinned = null;
        for (Pin pin : pins) {
            if (pin.review() != null && PoolName.pinned(pin.pool()).label().equals(label)) {
                pinned = pin.review() || Boolean.TRUE.equals(pinned);
            }
        }
        return pinned == null ? sharing.review() : pinned;
    }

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

    /** What can draw on other teams: each tag that a pin lists, and each subscription. */
    Set<String> reachingEntries() {
        return Stream.concat(
                        pins.stream().flatMap(Pin::listedTags).map(tag -> PIN_ENTRY + tag),
                        sharing.subscribe().stream().map(name -> SUBSCRIPTION_ENTRY + name))
                .collect(Collectors.toSet());
    }

    /** The policy's word for what becomes of transcripts: private, shared or none. */
    public String captures() {
        return !keeping.transcripts() ? KeepingFormat.NO_CAPTURES : sharedCaptures ? "shared" : "private";
    }
}
