package dev.memgate.access.isolation;

import dev.memgate.testing.Agent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A team's policy, and the pool to which it leads each tag, as docs/team-memory.md has it. */
record ModelPolicy(
        boolean userPool,
        boolean projectPool,
        boolean sharedCaptures,
        boolean pins,
        boolean local,
        boolean review,
        boolean publishes,
        String subscribesTo) {

    /** What a team on the local store may recall depends on where a pool has moved, which the model does not follow. */
    ModelPolicy {
        subscribesTo = local ? "" : subscribesTo;
    }

    static final String REPOSITORY = Agent.REPOSITORY;
    static final String PATH = "omp_project_e6ada38639c22e58";
    static final String USER = "codex_user_b5fc85e55755f9e0";
    static final String DEFAULT = "sm_project_default";
    static final String PINNED = "ours";

    /** The last two look like a path and like a pool's label, and must be taken for neither. */
    static final List<String> TAGS = List.of(
            REPOSITORY, PINNED, PATH, USER, DEFAULT, "user_project_e6ada38639c22e58", "../a b/é", "shared:work");

    /** A shared pool's label is the one that the admin API takes. */
    record Pool(String label, boolean shared) {}

    static final Pool WORK = new Pool("shared:work", true);
    static final Pool PEOPLE = new Pool("shared:people", true);
    static final Pool CHECKOUT = new Pool("repository:" + REPOSITORY, true);
    static final List<Pool> SHARED_POOLS = List.of(WORK, PEOPLE, CHECKOUT);
    private static final ModelPolicy INITIAL = initial(false);
    private static final Pool OWN = new Pool("user", false);

    static ModelPolicy initial(boolean local) {
        return new ModelPolicy(false, false, false, false, local, false, false, "");
    }

    ModelPolicy publishing() {
        return new ModelPolicy(userPool, true, false, pins, local, review, true, subscribesTo);
    }

    ModelPolicy subscribedTo(String team) {
        return new ModelPolicy(userPool, projectPool, sharedCaptures, pins, local, review, publishes, team);
    }

    Pool writesTo(String tag) {
        return pins && (tag.equals(PINNED) || tag.equals(PATH)) ? WORK : unpinned(tag);
    }

    /** A read also covers the pool that the tag would have if the policy named no pool at all. */
    boolean reads(String tag, Pool pool) {
        return pool.equals(writesTo(tag)) || pool.equals(INITIAL.unpinned(tag));
    }

    private Pool unpinned(String tag) {
        var forTag = new Pool("tag:" + tag, false);
        return switch (tag) {
            case DEFAULT -> OWN;
            case USER -> userPool ? PEOPLE : OWN;
            case REPOSITORY -> projectPool ? WORK : CHECKOUT;
            case PATH -> projectPool ? WORK : forTag;
            default -> forTag;
        };
    }

    Map<String, Object> json() {
        Map<String, Object> policy = new HashMap<>();
        policy.put("userPool", userPool ? "people" : null);
        policy.put("projectPool", projectPool ? "work" : null);
        policy.put("captures", sharedCaptures ? "shared" : "private");
        policy.put("store", local ? "local" : "default");
        policy.put("pins", pins ? List.of(Map.of("pool", "work", "tags", List.of(PINNED, PATH))) : List.of());
        policy.put("sharedWrites", review ? "review" : "open");
        policy.put("publish", publishes ? List.of("work") : List.of());
        policy.put("subscribe", subscribesTo.isEmpty() ? List.of() : List.of(subscribesTo + "/work"));
        return policy;
    }
}
