package dev.memgate.pool;

import java.util.Set;
import java.util.stream.Collectors;

/** Who sets a policy, which decides whether its pins and subscriptions count outside its team. */
public enum PolicyAuthor {
    OWNER,
    ADMIN,
    TEAMS_FILE;

    /** An admin endorses only what they add, so that saving some other change does not endorse an owner's pins. */
    Set<String> endorses(TeamPolicy before, Policy after) {
        Set<String> earlier = before.policy().reachingEntries();
        return after.reachingEntries().stream()
                .filter(entry -> this == TEAMS_FILE
                        || before.endorsed().contains(entry)
                        || (this == ADMIN && !earlier.contains(entry)))
                .collect(Collectors.toUnmodifiableSet());
    }
}
