package dev.memgate.access;

import dev.memgate.call.AuditDraft;
import dev.memgate.call.AuditedRequest;
import dev.memgate.pool.TeamPolicy;

/** One request of an investigator's. Whoever is shown text goes on its exposure list, so it is audited like a recall. */
public final class Investigation extends AuditedRequest {

    private final Investigator by;

    Investigation(Investigator by, String action, TeamPolicy policy) {
        // Only the recall cache waits by this deadline, and an investigation goes past the cache.
        super(policy, System.nanoTime(), new AuditDraft(by.origin(), by.actor(), action));
        this.by = by;
    }

    public Investigator by() {
        return by;
    }
}
