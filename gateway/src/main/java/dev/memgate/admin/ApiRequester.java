package dev.memgate.admin;

import dev.memgate.audit.AuditActor;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Member;
import dev.memgate.team.OrganisationRole;
import dev.memgate.team.Team;
import dev.memgate.team.TeamActors;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling {@code /api}.
 *
 * @param person null for the admin token and the audit token
 */
public record ApiRequester(@Nullable Member person, HeldRoles rights) {

    static final ApiRequester ADMIN_TOKEN =
            new ApiRequester(null, new HeldRoles(Set.of(OrganisationRole.ADMIN), List.of()));

    static final ApiRequester AUDIT_TOKEN =
            new ApiRequester(null, new HeldRoles(Set.of(OrganisationRole.AUDITOR), List.of()));

    public @Nullable UUID personId() {
        return person == null ? null : person.id();
    }

    UUID accountId() {
        return person == null ? new UUID(0, equals(AUDIT_TOKEN) ? 1 : 0) : person.id();
    }

    /** A team pays only for its own members, and not for an admin, whom its floods must not lock out. */
    UUID payingTeam(@Nullable Team named) {
        if (rights.has(OrganisationRole.ADMIN) || rights.memberships().isEmpty()) {
            return accountId();
        }
        return named != null && rights.roleIn(named.id()) != null
                ? named.id()
                : rights.memberships().get(0).team().id();
    }

    public AuditActor actor(@Nullable Team team) {
        return person == null
                ? TeamActors.of(team, null, equals(AUDIT_TOKEN) ? "audit token" : "admin token")
                : TeamActors.of(team, person);
    }
}
