package dev.memgate.identity;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlParameters;
import dev.memgate.identity.browser.StrangerThrottle;
import dev.memgate.memory.Problem;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Gives a token a new secret and a later end, under the same id.
 *
 * <p>The credential that asked stays good for asking again until the new secret is first used, so a lost reply locks
 * nobody out. For a minute it gets the same answer, so two processes that share a token cannot undo each other's
 * renewal. No secret is stored for that: it derives from a stored salt and the credential.
 */
@Component
@RequiredArgsConstructor
public class TokenRenewals {
    private static final Duration SAME_ANSWER_FOR = Duration.ofMinutes(1);

    private final DatabaseClient database;
    private final ChangeFeed changes;
    private final TokenSettings settings;
    private final StrangerThrottle throttle;
    private final Clock clock;

    /** The companion is a second secret that belongs to this renewal, for a refresh token to be made from. */
    public record Renewal(Token.Issued token, String companion) {
        @Override
        public String toString() {
            return token.toString();
        }
    }

    private record Locked(
            UUID id,
            TokenKind kind,
            String teamName,
            String hash,
            @Nullable String previousHash,
            Instant createdAt,
            Instant expiresAt,
            @Nullable Instant secretExpiresAt,
            @Nullable Instant renewedAt,
            @Nullable String renewalSalt,
            boolean renewalUnused) {

        /** The salt of a renewal that was made a moment ago. */
        @Nullable
        String recentSalt(Instant now) {
            return renewedAt != null && now.isBefore(renewedAt.plus(SAME_ANSWER_FOR)) ? renewalSalt : null;
        }

        Renewal renewal(String salt, String credential, Instant end) {
            String secret = kind.secret(Credentials.hash("secret" + salt + credential), teamName);
            return new Renewal(new Token.Issued(id, secret, end), Credentials.hash("companion" + salt + credential));
        }
    }

    /** Renews a token with its own secret, which has been checked. Needs a transaction. */
    public Mono<Token.Issued> bySecret(UUID id, String secret) {
        String hash = Credentials.hash(secret);
        return lock(id).flatMap(token -> {
                    boolean again = hash.equals(token.previousHash());
                    if (token.kind() != TokenKind.RENEWABLE) {
                        return notRenewable(
                                token.kind() == TokenKind.OAUTH
                                        ? "An OAuth login is renewed with its refresh token."
                                        : "The token was issued for a fixed time.");
                    }
                    if (!again && !token.expiresAt().isBefore(settings.lastEnd(token.createdAt()))) {
                        return notRenewable("The token has been renewed for as long as the gateway allows.");
                    }
                    return again || hash.equals(token.hash()) ? renew(token, secret, again) : Mono.empty();
                })
                .map(Renewal::token)
                .switchIfEmpty(Mono.error(Problem.of(IdentityError.TOKEN_EXPIRED, TokenStatus.REPLACED)));
    }

    /**
     * Renews an OAuth login. Needs a transaction.
     *
     * @param again whether the refresh token is the one that made the last renewal; the result is empty if it is spent
     */
    public Mono<Renewal> byRefreshToken(UUID id, String refreshToken, boolean again) {
        return lock(id).flatMap(token -> renew(token, refreshToken, again));
    }

    /** Notes the first use of a renewed secret, which spends the credential that asked for it. */
    Mono<Void> confirm(String hash) {
        return database.sql("UPDATE token SET renewal_unused = false WHERE hash = :hash AND renewal_unused")
                .bind("hash", hash)
                .then()
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    private Mono<Renewal> renew(Locked token, String credential, boolean again) {
        Instant now = clock.instant();
        String recentSalt = token.recentSalt(now);
        if (again && recentSalt != null) {
            return Mono.just(token.renewal(
                    recentSalt, credential, requireNonNullElse(token.secretExpiresAt(), token.expiresAt())));
        }
        if (again && !token.renewalUnused()) {
            return Mono.empty();
        }
        throttle.admitRenewal(token.id());
        String salt = Credentials.generate();
        Instant end = Collections.max(List.of(token.expiresAt(), settings.endAfterRenewal(token.createdAt(), now)));
        Instant earlyEnd = token.kind().earlyEndOfSecret(now, end);
        Renewal renewal = token.renewal(salt, credential, requireNonNullElse(earlyEnd, end));
        return database.sql("""
                UPDATE token SET hash = :hash, expires_at = :end, secret_expires_at = :earlyEnd,
                    renewed_at = :now, renewal_salt = :salt, renewal_unused = true,
                    previous_hash = CASE WHEN :again THEN previous_hash ELSE hash END,
                    previous_expires_at = CASE WHEN :again THEN previous_expires_at
                                               ELSE least(secret_expires_at, expires_at) END
                WHERE id = :id""")
                .bind("hash", Credentials.hash(renewal.token().secret()))
                .bind("end", end)
                .bind("earlyEnd", SqlParameters.nullable(earlyEnd, Instant.class))
                .bind("now", now)
                .bind("salt", salt)
                .bind("again", again)
                .bind("id", token.id())
                .then()
                .then(changes.announce(ChangeTopic.ACCESS))
                .thenReturn(renewal);
    }

    private Mono<Locked> lock(UUID id) {
        return database.sql("""
                SELECT k.*, t.name AS team_name FROM token k JOIN team t ON t.id = k.team_id
                WHERE k.id = :id FOR NO KEY UPDATE OF k""").bind("id", id).mapProperties(Locked.class).one();
    }

    private static Mono<Renewal> notRenewable(String reason) {
        return Mono.error(Problem.of(IdentityError.TOKEN_NOT_RENEWABLE, reason));
    }
}
