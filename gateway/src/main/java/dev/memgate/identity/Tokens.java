package dev.memgate.identity;

import dev.memgate.audit.AuditActor;
import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.http.PublicUrl;
import dev.memgate.memory.Problem;
import dev.memgate.team.Membership;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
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

    /** Every plugin's login callback insists on this prefix. */
    private static final String PREFIX = "sm_";

    private static final Pattern SHAPE = Pattern.compile(PREFIX + "[0-9a-f]{64}");

    private final DatabaseClient database;
    private final TokenCache tokenCache;
    private final TokenLastUses lastUses;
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
            this.hash = secret != null && SHAPE.matcher(secret).matches() ? Credentials.hash(secret) : null;
        }

        /** The caller, or a 401 {@link Problem} that says why not and where to sign in. */
        public Mono<Caller> check() {
            if (secret == null) {
                return Mono.error(refusal(IdentityError.TOKEN_MISSING, "The request carries no token."));
            }
            return Mono.justOrEmpty(hash)
                    .flatMap(tokenCache::of)
                    .map(this::admit)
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
            return token != null && token.refusalAt(clock.instant()) == null ? use(token) : null;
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

    public Mono<Token.Issued> issue(Membership holder, String cli, String machine) {
        return Mono.defer(() -> {
            String secret = PREFIX + Credentials.generate();
            Instant now = clock.instant();
            Instant expiresAt = now.plus(settings.lifetime()).truncatedTo(ChronoUnit.SECONDS);
            return database.sql("""
                            INSERT INTO token (hash, team_id, member_id, cli, machine, created_at, expires_at, follows)
                            VALUES (:hash, :team, :member, :cli, :machine, :now, :expires, :follows) RETURNING id""")
                    .bind("hash", Credentials.hash(secret))
                    .bind("team", holder.team().id())
                    .bind("member", holder.member().id())
                    .bind("cli", cli)
                    .bind("machine", machine)
                    .bind("now", now)
                    .bind("expires", expiresAt)
                    .bind("follows", holder.member().isPerson())
                    .map(row -> new Token.Issued(SqlColumns.uuid(row, "id"), secret, expiresAt))
                    .one();
        });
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
