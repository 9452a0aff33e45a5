package dev.memgate.identity.connect;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A device's request for a token.
 *
 * @param scope the CLIs that each get a token, with a space between them; empty for one token, named after the client
 * @param machine what the device called itself, possibly nothing, until the person confirms a name
 * @param address where the request came from
 */
record DeviceGrant(
        String userCode,
        String clientId,
        String scope,
        String machine,
        String address,
        State state,
        @Nullable UUID memberId,
        @Nullable UUID teamId,
        long intervalSeconds,
        @Nullable Instant polledAt,
        Instant expiresAt) {

    enum State {
        PENDING,
        APPROVED,
        DENIED
    }

    /** Allows for a client that times its polls from when it sent the last one. */
    private static final Duration JITTER = Duration.ofSeconds(1);

    List<String> clis() {
        return scope.isEmpty() ? List.of(TokenConsents.cli(clientId)) : List.of(scope.split(" "));
    }

    /** What the person consents to. */
    String cli() {
        return String.join(", ", clis());
    }

    boolean isPolledTooSoon(Instant now) {
        return polledAt != null && now.plus(JITTER).isBefore(polledAt.plus(interval()));
    }

    Duration interval() {
        return Duration.ofSeconds(intervalSeconds);
    }
}
