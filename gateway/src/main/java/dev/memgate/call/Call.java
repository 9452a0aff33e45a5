package dev.memgate.call;

import dev.memgate.identity.Caller;
import dev.memgate.pool.TeamPolicy;

/** One member's request on its way along the {@link CallPath}, which alone can make one. */
public final class Call extends AuditedRequest {

    private final IncomingCall incoming;

    Call(IncomingCall incoming, TeamPolicy policy, long deadlineNanos, AuditDraft draft) {
        super(policy, deadlineNanos, draft);
        this.incoming = incoming;
    }

    public Caller caller() {
        return incoming.caller();
    }

    public IncomingCall incoming() {
        return incoming;
    }
}
