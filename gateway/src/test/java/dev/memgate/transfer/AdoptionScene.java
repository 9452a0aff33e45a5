package dev.memgate.transfer;

import static java.util.Objects.requireNonNull;

import dev.memgate.team.IssuerAccount;
import dev.memgate.team.Members;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.OldClient;
import dev.memgate.testing.Reply;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A team with two members and an owner, each with an agent, and the admin who brings old memories to it. */
final class AdoptionScene {

    static final Gateway GATEWAY = Gateway.shared();

    final Admin.TestTeam team = Admin.of(GATEWAY).team();
    final Admin.TestMember anaMember = team.member("ana");
    final Agent ana = Agent.of(GATEWAY, anaMember);
    final Agent bob = Agent.of(GATEWAY, team.member("bob"));
    final Agent owner = Agent.of(GATEWAY, team.member("olga", "owner"));

    Reply adopt(Map<String, ?> body) {
        return GATEWAY.admin().post(team.path() + "/adoptions", body);
    }

    Reply share(OldClient old) {
        return adopt(Map.of("namespace", old.namespace()));
    }

    Reply give(OldClient old, Object memberId) {
        return adopt(Map.of("namespace", old.namespace(), "memberId", memberId));
    }

    String giveAna(OldClient old) {
        return give(old, anaMember.id()).expect(200).json().path("id").asString();
    }

    Reply undo(String id) {
        return GATEWAY.admin().delete(team.path() + "/adoptions/" + id);
    }

    List<String> states() {
        return GATEWAY.admin()
                .get(team.path() + "/adoptions")
                .expect(200)
                .json()
                .findValuesAsString("state");
    }

    /** A member of the team for whom an issuer vouches. */
    UUID person(String email, boolean verified) {
        UUID id = requireNonNull(GATEWAY.bean(Members.class)
                        .admit(new IssuerAccount(
                                "https://issuer.test", Agent.marker(), "Ada", email, verified, Set.of()))
                        .block())
                .id();
        GATEWAY.admin().put(team.path() + "/members/" + id, "{}").expect(200);
        return id;
    }
}
