package dev.memgate.identity;

import dev.memgate.database.SqlColumns;
import dev.memgate.team.Team;
import io.r2dbc.spi.Readable;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is known of a token, which is everything but the token itself. */
public record Token(
        UUID id,
        Team team,
        UUID memberId,
        String memberName,
        String cli,
        String machine,
        Instant createdAt,
        Instant expiresAt,
        @Nullable Instant lastUsedAt,
        @Nullable Instant revokedAt) {

    /** A new token, at the one moment when its secret is known. */
    public record Issued(UUID id, String secret, Instant expiresAt) {

        @Override
        public String toString() {
            return "Token " + id;
        }
    }

    static final String SELECT = """
            SELECT k.*, t.name AS team_name, m.name AS member_name, m.email, m.suspended, m.lapsed,
                   (SELECT role FROM membership s WHERE s.team_id = k.team_id AND s.member_id = k.member_id) AS role
            FROM token k JOIN team t ON t.id = k.team_id JOIN member m ON m.id = k.member_id
            """;

    static Token read(Readable row) {
        return new Token(
                SqlColumns.uuid(row, "id"),
                new Team(SqlColumns.uuid(row, "team_id"), SqlColumns.text(row, "team_name")),
                SqlColumns.uuid(row, "member_id"),
                SqlColumns.text(row, "member_name"),
                SqlColumns.text(row, "cli"),
                SqlColumns.text(row, "machine"),
                SqlColumns.instant(row, "created_at"),
                SqlColumns.instant(row, "expires_at"),
                row.get("last_used_at", Instant.class),
                row.get("revoked_at", Instant.class));
    }
}
