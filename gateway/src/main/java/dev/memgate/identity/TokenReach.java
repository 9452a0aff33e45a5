package dev.memgate.identity;

/** Which of its holder's teams a credential can act in. */
public enum TokenReach {
    /** Its team was chosen outright: a service account's token, or a person at work in the admin UI. */
    ONE_TEAM,
    /** A person's token from before tokens followed repositories. It stays in its home team. */
    HOME_TEAM,
    /** A person's token that follows a repository into whichever of their teams it belongs to. */
    FOLLOWS
}
