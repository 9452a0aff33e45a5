package dev.memgate.audit;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who acted. A part is null where it does not apply: the admin token has no member, a browser no CLI. */
public record AuditActor(
        @Nullable UUID teamId,
        @Nullable String team,
        @Nullable UUID memberId,
        String member,
        @Nullable UUID tokenId,
        @Nullable String cli,
        @Nullable String machine) {

    /** For work that no request started. */
    public static final AuditActor GATEWAY = named("gateway");

    /** One who is no member, such as the gateway itself. */
    public static AuditActor named(String name) {
        return new AuditActor(null, null, null, name, null, null, null);
    }
}
