package dev.memgate.memory;

/** Who can read what was written. */
public enum Visibility {
    TEAM,
    /** Its author, and the team's owners, who decide whether the team gets it. */
    REVIEW,
    PRIVATE
}
