package dev.memgate.admin;

import dev.memgate.team.HeldRoles;
import dev.memgate.team.OrganisationRole;
import dev.memgate.team.Role;
import dev.memgate.team.Team;
import org.jspecify.annotations.Nullable;

/** Somebody whom a route may let in. */
public enum RouteAudience {
    /** An organisation admin, or the admin token. */
    ADMIN,
    AUDITOR,
    /** An owner of the team that the path names as {@code {team}}. */
    TEAM_OWNER,
    /** Anybody in the team that the path names as {@code {team}}, whatever their role. */
    TEAM_MEMBER,
    /** An owner of some team. The route must then check which, as with {@link ApiCall#manages}. */
    ANY_OWNER,
    /** Anybody who is signed in. The route must keep to what is theirs. */
    SIGNED_IN;

    boolean admits(HeldRoles rights, @Nullable Team team) {
        return switch (this) {
            case ADMIN -> rights.has(OrganisationRole.ADMIN);
            case AUDITOR -> rights.has(OrganisationRole.AUDITOR);
            case TEAM_OWNER -> team != null && rights.roleIn(team.id()) == Role.OWNER;
            case TEAM_MEMBER -> team != null && rights.roleIn(team.id()) != null;
            case ANY_OWNER -> !rights.ownedTeams().isEmpty();
            case SIGNED_IN -> true;
        };
    }

    String description() {
        return switch (this) {
            case ADMIN -> "an admin";
            case AUDITOR -> "an auditor";
            case TEAM_OWNER -> "an owner of that team";
            case TEAM_MEMBER -> "a member of that team";
            case ANY_OWNER -> "a team owner";
            case SIGNED_IN -> "anybody signed in";
        };
    }
}
