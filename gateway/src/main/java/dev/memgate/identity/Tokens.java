package dev.memgate.identity;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.audit.AuditActor;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.http.PublicUrl;
import dev.memgate.memory.Problem;
import dev.memgate.team.Membership;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Issues, checks and revokes the {@code sm_} tokens that agents call with. Only their hashes are kept. */
@Component
@RequiredArgsConstructor
public class Tokens {

    private final DatabaseClient database;
    private final TokenCache tokenCache;
    private final TokenLastUses lastUses;
    private final TokenRenewals renewals;
    private final ChangeFeed changes;
    private final TokenSettings settings;
    private final PublicUrl publicUrl;
    private final Clock clock;

    /** What one request presents as its token. It can be checked again and again. */
    public final class Presented {
        private final @Nullable String secret;
        private final @Nullable String hash;
        private volatile @Nullable AuditActor refusedHolder;

        private Presented(@Nullable String secret) {
            this.secret = secret;
            this.hash = secret == null ? null : Credentials.hash(secret);
        }

        /** The caller, or a 401 {@link Problem} that says why not and where to sign in. */
        public Mono<Caller> check() {
            if (secret == null) {
                return Mono.error(refusal(IdentityError.TOKEN_MISSING, "The request carries no token."));
            }
            return Mono.justOrEmpty(TokenKind.couldBeASecret(secret) ? hash : null)
                    .flatMap(tokenCache::of)
                    .flatMap(token -> {
                        Caller caller = admit(token);
                        return token.unused()
                                ? renewals.confirm(token.secretHash()).thenReturn(caller)
                                : Mono.just(caller);
                    })
                    .switchIfEmpty(Mono.error(
                            () -> refusal(IdentityError.TOKEN_UNKNOWN, "This gateway did not issue that token.")));
        }

        /** Whose token {@link #check} has refused. Null if it has refused none, or one that has no known holder. */
        public @Nullable AuditActor refusedHolder() {
            return refusedHolder;
        }

        /** The caller, where the token is known to be good with no need to wait, as nearly all are. Otherwise null. */
        public @Nullable Caller ifKnownGood() {
            TokenStatus token = hash == null ? null : tokenCache.ifKnown(hash);
            return token != null && !token.unused() && token.refusalAt(clock.instant()) == null ? use(token) : null;
        }

        private Caller admit(TokenStatus token) {
            TokenStatus.Refusal why = token.refusalAt(clock.instant());
            if (why != null) {
                refusedHolder = token.actor();
                throw refusal(why.error(), why.reason());
            }
            return use(token);
        }
    }

    public Presented presented(@Nullable String authorizationHeader) {
        return new Presented(Credentials.bearer(authorizationHeader));
    }

    private Caller use(TokenStatus token) {
        lastUses.note(token.id(), clock.instant());
        return token.caller();
    }

    private Problem refusal(IdentityError error, String reason) {
        return Problem.of(error, "%s Sign in at %s.".formatted(reason, publicUrl.signIn()));
    }

    public Mono<Token.Issued> issue(Membership holder, TokenTerms terms) {
        return Mono.defer(() -> {
            String secret =
                    terms.kind().secret(Credentials.generate(), holder.team().name());
            Instant now = clock.instant();
            Instant end = now.plus(requireNonNullElse(terms.lifetime(), settings.lifetime()))
                    .truncatedTo(ChronoUnit.SECONDS);
            Instant earlyEnd = terms.kind().earlyEndOfSecret(now, end);
            return database.sql("""
                            INSERT INTO token (hash, team_id, member_id, cli, machine, created_at, expires_at, follows,
                                               kind, client, secret_expires_at, recall_only, issuer_id)
                            VALUES (:hash, :team, :member, :cli, :machine, :now, :end, :follows,
                                    :kind, :client, :earlyEnd, :recallOnly, :issuer) RETURNING id""")
                    .bind("hash", Credentials.hash(secret))
                    .bind("team", holder.team().id())
                    .bind("member", holder.member().id())
                    .bind("cli", terms.cli())
                    .bind("machine", terms.machine())
                    .bind("now", now)
                    .bind("end", end)
                    .bind("follows", holder.member().isPerson())
                    .bind("kind", terms.kind().name())
                    .bind("client", SqlParameters.nullable(terms.client(), String.class))
                    .bind("earlyEnd", SqlParameters.nullable(earlyEnd, Instant.class))
                    .bind("recallOnly", terms.recallOnly())
                    .bind("issuer", SqlParameters.nullable(terms.issuerId(), UUID.class))
                    .map(row -> new Token.Issued(SqlColumns.uuid(row, "id"), secret, requireNonNullElse(earlyEnd, end)))
                    .one();
        });
    }

    /** The holder of a token that is still good, whatever has become of its secret. Otherwise a 401 {@link Problem}. */
    public Mono<Caller> holderOf(UUID id) {
        return database.sql(TokenStatus.SELECT + "WHERE k.id = :id LIMIT 1")
                .bind("id", id)
                .mapProperties(TokenStatus.class)
                .one()
                .flatMap(token -> {
                    TokenStatus.Refusal why = token.refusalOfTokenAt(clock.instant());
                    return why == null ? Mono.just(token.caller()) : Mono.error(refusal(why.error(), why.reason()));
                });
    }

    /** The id of the OAuth login that has this access token, expired or not. */
    public Mono<UUID> idOfAccessToken(String secret) {
        return database.sql("SELECT id FROM token WHERE kind = 'OAUTH' AND (hash = :hash OR previous_hash = :hash)")
                .bind("hash", Credentials.hash(secret))
                .mapValue(UUID.class)
                .one();
    }

    /** When a secret of the gateway's stops working. */
    public Mono<Instant> endOf(String secret) {
        return tokenCache.of(Credentials.hash(secret)).map(TokenStatus::secretEnd);
    }

    public Mono<Token> find(UUID id) {
        return where("k.id", id).next();
    }

    /** Newest first, revoked and expired ones included. */
    public Flux<Token> ofMember(UUID memberId) {
        return where("k.member_id", memberId);
    }

    private Flux<Token> where(String column, UUID id) {
        return database.sql(Token.SELECT + "WHERE " + column + " = :id ORDER BY k.created_at DESC, k.id")
                .bind("id", id)
                .mapProperties(Token.class)
                .all();
    }

    /** A revocation cannot be undone. Revoking a token twice changes nothing. */
    public Mono<Void> revoke(UUID id) {
        return database.sql("UPDATE token SET revoked_at = :now WHERE id = :id AND revoked_at IS NULL")
                .bind("now", clock.instant())
                .bind("id", id)
                .then()
                .then(changes.announce(ChangeTopic.ACCESS));
    }

    /** Revokes all that a member holds in one team, and answers with their ids. */
    public Mono<List<UUID>> revokeAll(UUID teamId, UUID memberId) {
        return database.sql("""
                        UPDATE token SET revoked_at = :now
                        WHERE team_id = :team AND member_id = :member AND revoked_at IS NULL RETURNING id""")
                .bind("now", clock.instant())
                .bind("team", teamId)
                .bind("member", memberId)
                .mapValue(UUID.class)
                .all()
                .collectList()
                .delayUntil(ids -> changes.announce(ChangeTopic.ACCESS));
    }
}
