package dev.memgate.database;

/**
 * What a row of the {@link ChangeFeed} can be about. The names are stored, and the triggers of migration V19 use them. A
 * replica ignores a topic that it does not know, so a new one needs no migration.
 */
public enum ChangeTopic {
    /** Teams, policies, members, roles and tokens. It has triggers and no key. */
    ACCESS,
    /** A pool or side that already existed, such as one that has moved. It has triggers and no key. */
    POOLS,
    /** A team's new sides and its adoptions. It has triggers, and the key is the team's id. */
    SIDES,
    /** It has a trigger, and the key is the member's id. */
    TAG_LINKS,
    /** It has a trigger, and the key is the team's id. */
    QUARANTINES,
    /** Deletes, forgotten memories and purges, asked for or confirmed. It has triggers, and the key is the side's id. */
    REMOVALS,
    /** Hints that what a side would answer has changed. The key is the side's id. */
    SIDE_CONTENTS,
    /** Hints that a side has changes to deliver. The key is the side's id. */
    OUTBOX
}
