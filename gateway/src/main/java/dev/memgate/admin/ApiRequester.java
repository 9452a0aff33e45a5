package dev.memgate.admin;

import dev.memgate.audit.AuditActor;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Member;
import dev.memgate.team.OrganisationRole;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling {@code /api}.
 *
 * @param person null for the admin token
 */
public record ApiRequester(@Nullable Member person, HeldRoles rights) {

    static final ApiRequester ADMIN_TOKEN =
            new ApiRequester(null, new HeldRoles(Set.of(OrganisationRole.ADMIN), List.of()));

    public AuditActor actor(@Nullable Team team) {
        return person == null ? TeamActors.of(team, null, "admin token") : TeamActors.of(team, person);
    }
}
