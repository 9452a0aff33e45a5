package dev.memgate.identity;

import dev.memgate.audit.AuditActor;
import dev.memgate.team.Role;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling, as the token alone says.
 *
 * @param memberId the id of the person or service account
 */
public record Caller(
        UUID teamId,
        String teamName,
        UUID memberId,
        String memberName,
        @Nullable String email,
        Role role,
        UUID tokenId,
        String cli,
        String machine) {

    public AuditActor actor() {
        return new AuditActor(teamId, teamName, memberId, memberName, tokenId, cli, machine);
    }
}
