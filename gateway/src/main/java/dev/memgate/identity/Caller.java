package dev.memgate.identity;

import dev.memgate.audit.AuditActor;
import dev.memgate.team.Membership;
import dev.memgate.team.Role;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling, as the token alone says.
 *
 * @param teamId the team in which this call acts, and whose policy, limits and audit apply
 * @param memberId the id of the person or service account
 * @param homeTeamId the team for which the token was issued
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
        String machine,
        UUID homeTeamId,
        TokenReach reach,
        boolean recallOnly) {

    /** The CLI of a person at work in the admin UI. */
    public static final String CONSOLE = "console";

    /** For a caller who can act in no other team. */
    public Caller(
            UUID teamId,
            String teamName,
            UUID memberId,
            String memberName,
            @Nullable String email,
            Role role,
            UUID tokenId,
            String cli,
            String machine) {
        this(
                teamId,
                teamName,
                memberId,
                memberName,
                email,
                role,
                tokenId,
                cli,
                machine,
                teamId,
                TokenReach.ONE_TEAM,
                false);
    }

    /** The same token, acting in another of its holder's teams with the role that they have there. */
    public Caller in(Membership place) {
        return new Caller(
                place.team().id(),
                place.team().name(),
                memberId,
                memberName,
                email,
                place.role(),
                tokenId,
                cli,
                machine,
                homeTeamId,
                reach,
                recallOnly);
    }

    public boolean isAtHome() {
        return teamId.equals(homeTeamId);
    }

    public AuditActor actor() {
        return new AuditActor(teamId, teamName, memberId, memberName, tokenId, cli, machine);
    }
}
