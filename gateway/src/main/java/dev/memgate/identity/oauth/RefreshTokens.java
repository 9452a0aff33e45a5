package dev.memgate.identity.oauth;

import dev.memgate.identity.Credentials;
import dev.memgate.identity.TokenKind;
import dev.memgate.identity.TokenRenewals;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * A refresh token has a part that stays for the whole login, its family, and a part that changes at each refresh. So one
 * row is enough to recognise every refresh token that the login ever had.
 */
@Component
@RequiredArgsConstructor
class RefreshTokens {
    private static final Pattern SHAPE = Pattern.compile("(" + TokenKind.PREFIX + "[0-9a-f]{64})-[0-9a-f]{64}");

    /** A refresh token that a client has sent, with its place in its login. One that is older has neither flag. */
    record Sent(UUID tokenId, String clientHash, boolean latest, boolean previous) {
        boolean isOf(String clientId) {
            return clientHash.equals(Credentials.hash(clientId));
        }
    }

    private final DatabaseClient database;

    /** Answers with the login's first refresh token. */
    Mono<String> begin(UUID tokenId, String clientId) {
        String family = TokenKind.PREFIX + Credentials.generate();
        String first = family + "-" + Credentials.generate();
        return database.sql("INSERT INTO oauth_login VALUES (:token, :client, :family, :refresh)")
                .bind("token", tokenId)
                .bind("client", Credentials.hash(clientId))
                .bind("family", Credentials.hash(family))
                .bind("refresh", Credentials.hash(first))
                .then()
                .thenReturn(first);
    }

    /** Locks the login until the transaction ends. Empty if the refresh token is of none. */
    Mono<Sent> lock(String refreshToken) {
        return database.sql("""
                SELECT token_id, client_hash, refresh_hash = :hash AS latest,
                       previous_refresh_hash IS NOT DISTINCT FROM :hash AS previous
                FROM oauth_login WHERE family_hash = :family FOR UPDATE""")
                .bind("hash", Credentials.hash(refreshToken))
                .bind("family", Credentials.hash(family(refreshToken)))
                .mapProperties(Sent.class)
                .one();
    }

    /** Answers with the refresh token that follows the one which was sent. */
    Mono<String> rotate(String sent, TokenRenewals.Renewal renewal) {
        String next = family(sent) + "-" + renewal.companion();
        return database.sql(
                        "UPDATE oauth_login SET refresh_hash = :next, previous_refresh_hash = :sent WHERE token_id = :token")
                .bind("next", Credentials.hash(next))
                .bind("sent", Credentials.hash(sent))
                .bind("token", renewal.token().id())
                .then()
                .thenReturn(next);
    }

    private static String family(String refreshToken) {
        Matcher parts = SHAPE.matcher(refreshToken);
        return parts.matches() ? parts.group(1) : "";
    }
}
