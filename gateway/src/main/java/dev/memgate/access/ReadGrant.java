package dev.memgate.access;

import dev.memgate.call.AuditedRequest;
import dev.memgate.call.Call;
import dev.memgate.pool.PoolSide;
import java.util.Optional;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/** One request's right to read one side. The two factories are the only ways to get one, and both ask the rules. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class ReadGrant {

    private final AuditedRequest request;
    private final PoolSide side;
    private final String tag;

    static Optional<ReadGrant> of(Call call, PoolSide side, String tag) {
        return AccessRules.read(call.caller(), side).isGranted()
                ? Optional.of(new ReadGrant(call, side, tag))
                : Optional.empty();
    }

    /** Throws the rules' refusal. */
    static ReadGrant of(Investigation investigation, PoolSide side, boolean asPrivateLook) {
        AccessRules.read(investigation.by(), side, asPrivateLook).require();
        investigation.audit().reached(side);
        return new ReadGrant(investigation, side, "");
    }

    public PoolSide side() {
        return side;
    }

    /** The tag by which the request came to the side, which may be empty. */
    public String tag() {
        return tag;
    }

    AuditedRequest request() {
        return request;
    }
}
