package dev.memgate.identity;

import dev.memgate.audit.AuditActor;
import dev.memgate.team.Team;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a token, which is everything but the token itself.
 *
 * @param client what its OAuth client calls itself; null for any other token
 */
public record Token(
        UUID id,
        UUID teamId,
        String teamName,
        UUID memberId,
        String memberName,
        String cli,
        String machine,
        @Nullable String client,
        Instant createdAt,
        Instant expiresAt,
        @Nullable Instant lastUsedAt,
        @Nullable Instant revokedAt) {

    /** A new secret and its end, at the one moment when it is known. */
    public record Issued(UUID id, String secret, Instant expiresAt) {

        @Override
        public String toString() {
            return "Token " + id;
        }
    }

    /** Has the columns of both a token and its {@link TokenStatus}. */
    static final String SELECT = """
            SELECT k.*, t.name AS team_name, m.name AS member_name, m.email, m.issuer, m.suspended, m.lapsed,
                (SELECT role FROM membership s WHERE s.team_id = k.team_id AND s.member_id = k.member_id) AS role
            FROM token k JOIN team t ON t.id = k.team_id JOIN member m ON m.id = k.member_id
            """;

    public Team team() {
        return new Team(teamId, teamName);
    }

    public AuditActor actor() {
        return new AuditActor(teamId, teamName, memberId, memberName, id, cli, machine);
    }
}
