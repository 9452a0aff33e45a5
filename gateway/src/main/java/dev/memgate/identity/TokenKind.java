package dev.memgate.identity;

import dev.memgate.input.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether and how a token's secret is replaced, which also decides what the secret looks like. */
public enum TokenKind {
    /** Its holder can renew it with the token itself. */
    RENEWABLE,
    /** It ends at the time that its issuer chose. */
    FIXED,
    /** Its secret is an OAuth access token, which lasts an hour. Only the refresh token renews it. */
    OAUTH;

    /** Every plugin's login callback insists on this prefix, and the guards know a token by it. */
    public static final String PREFIX = "sm_";

    private static final Pattern SHAPE = Pattern.compile(PREFIX + "[0-9a-f]{64}(?:\\.[\\w-]{1,512})?");
    private static final Duration ACCESS_TOKEN_LIFETIME = Duration.ofHours(1);

    static boolean couldBeASecret(String text) {
        return SHAPE.matcher(text).matches();
    }

    /**
     * Claude Code's plugin files each OAuth login under the {@code organization_id} that it finds after the first dot.
     * The gateway never reads that part: it looks the whole secret up by its hash.
     */
    String secret(String random, String team) {
        if (this != OAUTH) {
            return PREFIX + random;
        }
        byte[] claims = Json.MAPPER.writeValueAsBytes(Map.of("organization_id", team));
        return PREFIX + random + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims);
    }

    /** When a secret that is made now ends, if that is before its token does. */
    @Nullable
    Instant earlyEndOfSecret(Instant now, Instant endOfToken) {
        Instant end = now.plus(ACCESS_TOKEN_LIFETIME).truncatedTo(ChronoUnit.SECONDS);
        return this == OAUTH && end.isBefore(endOfToken) ? end : null;
    }
}
