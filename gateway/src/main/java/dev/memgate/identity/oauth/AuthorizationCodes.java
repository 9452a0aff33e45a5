package dev.memgate.identity.oauth;

import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.memgate.identity.Credentials;
import dev.memgate.team.Membership;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Consents that wait for their client. No token is stored here: it is made when the client redeems the code. */
@Component
@RequiredArgsConstructor
class AuthorizationCodes {
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    /** The token's id is null until the code has been redeemed. */
    record Consent(
            String hash,
            UUID memberId,
            UUID teamId,
            String machine,
            @Nullable UUID tokenId) {}

    private final DatabaseClient database;
    private final Clock clock;

    /** Answers with the code. */
    Mono<String> grant(String clientId, URI redirect, String challenge, Membership holder, String machine) {
        String code = Credentials.generate();
        return database.sql(
                        "INSERT INTO oauth_code VALUES (:hash, :client, :redirect, :challenge, :member, :team, :machine, :expires)")
                .bind("hash", Credentials.hash(code))
                .bind("client", Credentials.hash(clientId))
                .bind("redirect", redirect.toString())
                .bind("challenge", challenge)
                .bind("member", holder.member().id())
                .bind("team", holder.team().id())
                .bind("machine", machine)
                .bind("expires", clock.instant().plus(LIFETIME))
                .then()
                .thenReturn(code);
    }

    /** The consent, locked until the transaction ends. Empty unless client, redirect and verifier are all its own. */
    Mono<Consent> lock(String clientId, AuthorizationCodeGrant grant) {
        CodeVerifier verifier = grant.getCodeVerifier();
        if (verifier == null) {
            return Mono.empty();
        }
        return database.sql("""
                SELECT * FROM oauth_code
                WHERE hash = :hash AND client_hash = :client AND redirect_uri = :redirect AND challenge = :challenge
                  AND expires_at > :now FOR UPDATE""")
                .bind("hash", Credentials.hash(grant.getAuthorizationCode().getValue()))
                .bind("client", Credentials.hash(clientId))
                .bind("redirect", String.valueOf(grant.getRedirectionURI()))
                .bind(
                        "challenge",
                        CodeChallenge.compute(CodeChallengeMethod.S256, verifier)
                                .getValue())
                .bind("now", clock.instant())
                .mapProperties(Consent.class)
                .one();
    }

    Mono<Void> spend(Consent consent, UUID tokenId) {
        return database.sql("UPDATE oauth_code SET token_id = :token WHERE hash = :hash")
                .bind("token", tokenId)
                .bind("hash", consent.hash())
                .then();
    }
}
