package dev.memgate.pool;

import java.util.Set;

/**
 * A policy as stored. The version rises with every change.
 *
 * @param endorsed those of its {@linkplain Policy#reachingEntries entries that reach into other teams} which an admin or
 *     the teams file made
 */
public record TeamPolicy(Policy policy, long version, Set<String> endorsed) {

    /** Whether the tag is pinned here on more than an owner's word. */
    public boolean isPinEndorsed(String tag) {
        return policy.listedPool(tag) != null && endorsed.contains(Policy.PIN_ENTRY + tag);
    }
}
