package dev.memgate.identity;

import static java.util.Objects.requireNonNull;

import dev.memgate.audit.AuditActor;
import dev.memgate.team.Member;
import dev.memgate.team.Role;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One secret of a token that the gateway has issued, with the standing of its holder when it was read.
 *
 * @param role null once the holder has left the token's team
 * @param secretEnd no later than the end of the token
 * @param unused whether a renewal made this secret and nobody has called with it yet
 */
record TokenStatus(
        String secretHash,
        Instant secretEnd,
        boolean unused,
        boolean replaced,
        UUID id,
        UUID teamId,
        String teamName,
        UUID memberId,
        String memberName,
        @Nullable String email,
        @Nullable String issuer,
        @Nullable Role role,
        String cli,
        String machine,
        Instant expiresAt,
        @Nullable Instant revokedAt,
        boolean suspended,
        boolean lapsed,
        boolean follows,
        boolean recallOnly) {

    static final String REPLACED = "A renewal has replaced the token's secret.";

    static final String SELECT = """
            SELECT k.*, x.hash AS secret_hash, x.expires_at AS secret_end, x.unused, x.replaced
            FROM token_secret x JOIN (%s) k ON k.id = x.token_id
            """.formatted(Token.SELECT);

    record Refusal(IdentityError error, String reason) {}

    /** Null if the secret can be used at that time. */
    @Nullable
    Refusal refusalAt(Instant now) {
        Refusal refusal = refusalAt(now, secretEnd);
        return refusal == null && replaced ? new Refusal(IdentityError.TOKEN_EXPIRED, REPLACED) : refusal;
    }

    /** Null if the token is still good at that time, though this secret may not be. */
    @Nullable
    Refusal refusalOfTokenAt(Instant now) {
        return refusalAt(now, expiresAt);
    }

    private @Nullable Refusal refusalAt(Instant now, Instant end) {
        if (revokedAt != null) {
            return new Refusal(IdentityError.TOKEN_REVOKED, "The token was revoked.");
        }
        if (suspended) {
            return new Refusal(IdentityError.MEMBER_SUSPENDED, "The token's holder is suspended.");
        }
        if (lapsed) {
            return new Refusal(
                    IdentityError.SIGN_IN_LAPSED, "The identity provider no longer vouches for the token's holder.");
        }
        if (role == null) {
            return new Refusal(IdentityError.MEMBER_REMOVED, "The token's holder is no longer in its team.");
        }
        return now.isBefore(end)
                ? null
                : new Refusal(IdentityError.TOKEN_EXPIRED, "The token expired at %s.".formatted(end));
    }

    /** Only for a token that has no refusal. */
    Caller caller() {
        TokenReach reach = follows ? TokenReach.FOLLOWS : issuer == null ? TokenReach.ONE_TEAM : TokenReach.HOME_TEAM;
        return new Caller(
                teamId,
                teamName,
                memberId,
                memberName,
                email,
                requireNonNull(role),
                id,
                cli,
                machine,
                teamId,
                reach,
                recallOnly);
    }

    /** Null once the holder has been erased, so that their machine's calls add nothing about them to the audit log. */
    @Nullable
    AuditActor actor() {
        return Member.ERASED_ISSUER.equals(issuer)
                ? null
                : new AuditActor(teamId, teamName, memberId, memberName, id, cli, machine);
    }
}
