package dev.memgate.identity.oauth;

import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import dev.memgate.audit.AuditActor;
import dev.memgate.audit.AuditEvent;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Token;
import dev.memgate.identity.TokenRenewals;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.Tokens;
import dev.memgate.identity.connect.TokenConsents;
import dev.memgate.memory.Problem;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Begins, refreshes and ends OAuth logins. Each is one token, whose id stays the same throughout. */
@Component
@RequiredArgsConstructor
class OAuthLogins {
    record Granted(Token.Issued access, String refreshToken) {
        @Override
        public String toString() {
            return access.toString();
        }
    }

    private final AuthorizationCodes codes;
    private final RefreshTokens refreshTokens;
    private final TokenConsents consents;
    private final TokenRenewals renewals;
    private final Tokens tokens;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    /** A code that is redeemed twice also ends the login that it began (RFC 6749, section 4.1.2). */
    Mono<Granted> redeem(RequestOrigin origin, String clientId, OAuthClient client, AuthorizationCodeGrant grant) {
        return codes.lock(clientId, grant)
                .flatMap(consent -> consent.tokenId() == null
                        ? begin(origin, clientId, client, consent)
                        : end(origin, consent.tokenId(), "code_reused").then(Mono.<Granted>empty()))
                .as(transactions::transactional)
                .switchIfEmpty(
                        Mono.error(
                                OAuthRefusal.invalidGrant(
                                        "The code is unknown, used or expired, or does not go with this client_id, redirect_uri and code_verifier.")));
    }

    private Mono<Granted> begin(
            RequestOrigin origin, String clientId, OAuthClient client, AuthorizationCodes.Consent consent) {
        TokenTerms terms = TokenTerms.of(client.cli(), consent.machine()).forOAuthClient(client.name());
        return consents.membership(consent.memberId(), team -> team.id().equals(consent.teamId()))
                .switchIfEmpty(Mono.error(OAuthRefusal.invalidGrant("The person who consented has since lost access.")))
                .flatMap(holder -> consents.issue(origin, holder, terms))
                .delayUntil(issued -> codes.spend(consent, issued.id()))
                .zipWhen(issued -> refreshTokens.begin(issued.id(), clientId), Granted::new);
    }

    /** A spent refresh token shows that two parties hold the login. Either could be the thief, so it ends for both. */
    Mono<Granted> refresh(RequestOrigin origin, String clientId, String refreshToken) {
        return refreshTokens
                .lock(refreshToken)
                .filter(sent -> sent.isOf(clientId))
                .switchIfEmpty(
                        Mono.error(OAuthRefusal.invalidGrant("The refresh token is unknown, or another client's.")))
                .flatMap(sent -> renew(origin, sent, refreshToken)
                        .switchIfEmpty(end(origin, sent.tokenId(), "refresh_token_reused")
                                .then(Mono.empty())))
                .as(transactions::transactional)
                .switchIfEmpty(Mono.error(OAuthRefusal.invalidGrant(
                        "The refresh token had been replaced, so the login is revoked. Log in again.")));
    }

    private Mono<Granted> renew(RequestOrigin origin, RefreshTokens.Sent sent, String refreshToken) {
        if (!sent.latest() && !sent.previous()) {
            return Mono.empty();
        }
        return tokens.holderOf(sent.tokenId())
                .onErrorMap(
                        Problem.class,
                        refused -> refused.error().status() == 401
                                ? OAuthRefusal.invalidGrant(refused.message())
                                : refused)
                .flatMap(caller -> renewals.byRefreshToken(sent.tokenId(), refreshToken, sent.previous())
                        .delayUntil(renewal -> record(origin, caller.actor(), "token.renew", sent.tokenId(), Map.of())))
                .flatMap(renewal ->
                        refreshTokens.rotate(refreshToken, renewal).map(next -> new Granted(renewal.token(), next)));
    }

    /** Whoever holds a refresh or access token may end its login. An unknown one is no error (RFC 7009). */
    Mono<Void> revoke(RequestOrigin origin, String credential) {
        return refreshTokens
                .lock(credential)
                .map(RefreshTokens.Sent::tokenId)
                .switchIfEmpty(tokens.idOfAccessToken(credential))
                .flatMap(id -> end(origin, id, "logout"))
                .as(transactions::transactional);
    }

    private Mono<Void> end(RequestOrigin origin, UUID tokenId, String cause) {
        return tokens.find(tokenId)
                .filter(token -> token.revokedAt() == null)
                .delayUntil(token -> tokens.revoke(tokenId))
                .flatMap(token -> record(origin, token.actor(), "token.revoke", tokenId, Map.of("cause", cause)));
    }

    private Mono<Void> record(
            RequestOrigin origin, AuditActor actor, String action, UUID tokenId, Map<String, String> details) {
        return audit.recordInTransaction(
                AuditEvent.of(origin, actor, action, AuditEvent.OK, List.of(tokenId.toString()), details));
    }
}
