package dev.memgate.identity;

import java.time.Duration;
import java.util.UUID;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * What a new token is for.
 *
 * @param client what an OAuth client calls itself
 * @param lifetime null for the gateway's usual one
 * @param issuerId the person who issues a service account's token
 */
@With
public record TokenTerms(
        String cli,
        String machine,
        TokenKind kind,
        @Nullable String client,
        @Nullable Duration lifetime,
        boolean recallOnly,
        @Nullable UUID issuerId) {

    public static TokenTerms of(String cli, String machine) {
        return new TokenTerms(cli, machine, TokenKind.RENEWABLE, null, null, false, null);
    }

    public TokenTerms forOAuthClient(String name) {
        return withKind(TokenKind.OAUTH).withClient(name);
    }

    /** A token that cannot be renewed. */
    public TokenTerms endingAfter(Duration time) {
        return withKind(TokenKind.FIXED).withLifetime(time);
    }
}
