package dev.memgate.team;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the roles that somebody holds. */
public record HeldRoles(Set<OrganisationRole> organisationRoles, List<Membership> memberships) {

    public boolean has(OrganisationRole role) {
        return organisationRoles.contains(role);
    }

    public @Nullable Role roleIn(UUID teamId) {
        return memberships.stream()
                .filter(membership -> membership.team().id().equals(teamId))
                .map(Membership::role)
                .findFirst()
                .orElse(null);
    }

    /** For the audit log: "admin, widgets:owner". Empty for somebody with no role. */
    public String summary() {
        return Stream.concat(
                        organisationRoles.stream().map(NameRules::of),
                        memberships.stream().map(held -> held.team().name() + ":" + NameRules.of(held.role())))
                .collect(Collectors.joining(", "));
    }

    public List<Team> ownedTeams() {
        return memberships.stream()
                .filter(membership -> membership.role() == Role.OWNER)
                .map(Membership::team)
                .toList();
    }
}
