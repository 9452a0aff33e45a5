package dev.memgate.access;

/** What {@link AccessRules} answer about the team that a repository belongs to. With the last three, writes stay private. */
enum RepositoryVerdict {
    HOME,
    FOLLOW,
    /** It is another team's, and the token is one that stays at home. */
    CANNOT_FOLLOW,
    /** Two of the person's other teams have pinned it. */
    CONTESTED,
    /** Another team has pinned it, on an owner's word alone. */
    UNCONFIRMED
}
