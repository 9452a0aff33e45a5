package dev.memgate.jobs;

/** Picks one replica for work that must not run twice at once. */
public interface JobElection {

    /** Whether this process holds the lock now. It never blocks, and the first call starts asking for the lock. */
    boolean holds(String lock);
}
