package dev.memgate.admin.team;

import dev.memgate.identity.Token;
import dev.memgate.input.Json;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.pool.TeamPolicy;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Member;
import dev.memgate.team.Membership;
import dev.memgate.team.NameRules;
import dev.memgate.team.Team;
import java.util.Objects;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** How teams, members and tokens look in replies. */
final class TeamReplies {

    private TeamReplies() {}

    static ObjectNode team(Team team) {
        return Json.object().put("id", team.id().toString()).put("name", team.name());
    }

    static ObjectNode team(Team team, TeamPolicy policy) {
        return team(team).put("policyVersion", policy.version()).set("policy", PolicyFormat.write(policy.policy()));
    }

    static ObjectNode member(Member member) {
        return Json.object()
                .put("id", member.id().toString())
                .put("kind", member.isPerson() ? "person" : "serviceAccount")
                .put("name", member.name())
                .put("email", member.email())
                .put("suspended", member.suspended());
    }

    static ObjectNode membership(Membership membership) {
        return member(membership.member())
                .put("role", NameRules.of(membership.role()))
                .put("fromTeamsFile", membership.byRule());
    }

    static ObjectNode rights(HeldRoles rights) {
        ObjectNode view = Json.object();
        rights.organisationRoles().stream().map(NameRules::of).forEach(view.putArray("organisationRoles")::add);
        ArrayNode teams = view.putArray("teams");
        rights.memberships().forEach(held -> teams.add(team(held.team()).put("role", NameRules.of(held.role()))));
        return view;
    }

    static ObjectNode token(Token token) {
        return Json.object()
                .put("id", token.id().toString())
                .put("team", token.team().name())
                .put("memberId", token.memberId().toString())
                .put("member", token.memberName())
                .put("cli", token.cli())
                .put("machine", token.machine())
                .put("createdAt", token.createdAt().toString())
                .put("expiresAt", token.expiresAt().toString())
                .put("lastUsedAt", Objects.toString(token.lastUsedAt(), null))
                .put("revokedAt", Objects.toString(token.revokedAt(), null));
    }
}
