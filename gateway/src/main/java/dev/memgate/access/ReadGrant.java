package dev.memgate.access;

import dev.memgate.call.AuditedRequest;
import dev.memgate.call.Call;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Subscription;
import java.util.Optional;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One request's right to read one side. The factories are the only ways to get one, and each asks the rules. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class ReadGrant {

    private final AuditedRequest request;
    private final PoolSide side;
    private final String tag;
    private final @Nullable String subscription;

    static Optional<ReadGrant> of(Call call, PoolSide side, String tag) {
        return AccessRules.read(call.caller(), side).isGranted()
                ? Optional.of(new ReadGrant(call, side, tag, null))
                : Optional.empty();
    }

    static Optional<ReadGrant> of(Call call, PoolSide side, Subscription subscription) {
        return AccessRules.read(subscription, side).isGranted()
                ? Optional.of(new ReadGrant(call, side, "", subscription.name()))
                : Optional.empty();
    }

    static Optional<ReadGrant> forReview(Call call, PoolSide side) {
        return AccessRules.review(call.caller(), side).isGranted()
                ? Optional.of(new ReadGrant(call, side, "", null))
                : Optional.empty();
    }

    /** Throws the rules' refusal. */
    static ReadGrant of(Investigation investigation, PoolSide side, boolean asPrivateLook) {
        AccessRules.read(investigation.by(), side, asPrivateLook).require();
        investigation.audit().reached(side);
        return new ReadGrant(investigation, side, "", null);
    }

    public PoolSide side() {
        return side;
    }

    /** The tag by which the request came to the side, which may be empty. */
    public String tag() {
        return tag;
    }

    /** Whether the side is another team's, which this request may only read. */
    public boolean isSubscribed() {
        return subscription != null;
    }

    /** Plugins show a memory's text and nothing else, so another team's text says in itself where it is from. */
    String labelled(String text) {
        return subscription == null ? text : "[" + subscription + "] " + text;
    }

    AuditedRequest request() {
        return request;
    }
}
