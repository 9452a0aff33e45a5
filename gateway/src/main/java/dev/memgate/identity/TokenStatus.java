package dev.memgate.identity;

import dev.memgate.database.SqlColumns;
import dev.memgate.team.Role;
import io.r2dbc.spi.Readable;
import java.time.Instant;

/** Whether a token could be used when it was read: its caller, or the reason why not. */
sealed interface TokenStatus {

    TokenStatus UNKNOWN = new Refused(IdentityError.TOKEN_UNKNOWN, "This gateway did not issue that token.");

    record Good(Caller caller, Instant expiresAt) implements TokenStatus {}

    record Refused(IdentityError error, String reason) implements TokenStatus {}

    static TokenStatus read(Readable row) {
        Token token = Token.read(row);
        String role = row.get("role", String.class);
        if (token.revokedAt() != null) {
            return new Refused(IdentityError.TOKEN_REVOKED, "The token was revoked.");
        }
        if (SqlColumns.flag(row, "suspended")) {
            return new Refused(IdentityError.MEMBER_SUSPENDED, "The token's holder is suspended.");
        }
        if (SqlColumns.flag(row, "lapsed")) {
            return new Refused(
                    IdentityError.SIGN_IN_LAPSED, "The identity provider no longer vouches for the token's holder.");
        }
        if (role == null) {
            return new Refused(IdentityError.MEMBER_REMOVED, "The token's holder is no longer in its team.");
        }
        var caller = new Caller(
                token.team().id(),
                token.team().name(),
                token.memberId(),
                token.memberName(),
                row.get("email", String.class),
                Role.valueOf(role),
                token.id(),
                token.cli(),
                token.machine());
        return new Good(caller, token.expiresAt());
    }
}
