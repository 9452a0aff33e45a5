package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What must not be lost or inherited when a member steps down or leaves. */
class HandoverTest {
    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team("{\"store\": \"local\"}");
    private final Browser ana = team.person("Ana", "owner");
    private final String handover = "/api/people/" + ana.id() + "/handover";

    @Test
    void aLeaversServiceTokensAndOwnerlessTeamsAreListed() {
        Admin.TestMember robot = new TestTeam(ana.api(), team.id(), team.name()).member("robot", "owner");
        Admin.TestToken live = robot.token();
        robot.token().revoke();
        team.member("robot", "owner").token();
        ana.connect("codex", "laptop");
        gateway.admin().put("/api/people/" + ana.id() + "/suspension", null).expect(204);

        JsonNode left = gateway.admin().get(handover).expect(200).json();

        assertThat(left.path("tokens").findValuesAsString("id"))
                .containsExactly(live.id().toString());
        assertThat(left.at("/tokens/0/issuedBy").asString()).isEqualTo("Ana");
        assertThat(left.path("teams").findValuesAsString("name")).containsExactly(team.name());
        team.person("Bo", "owner");
        gateway.admin().delete("/api/tokens/" + live.id()).expect(204);
        assertThat(gateway.admin().get(handover).json().toString())
                .isEqualTo("{\"tokens\":[],\"jobRules\":[],\"teams\":[]}");
    }

    @Test
    void theLastOwnerCannotStepDown() {
        String self = team.path() + "/members/" + ana.id();
        team.member("robot", "owner");

        assertThat(ana.api().put(self, Map.of("role", "member")).expect(409).text())
                .contains("no owner");
        ana.api().delete(self).expect(409);

        assertThat(ana.me().at("/teams/0/role").asString()).isEqualTo("owner");
    }

    @Test
    void ofTwoOwnersWhoStepDownTogetherOneStays() {
        List<Map.Entry<String, Client>> owners = Stream.of(ana, team.person("Bo", "owner"))
                .map(owner -> Map.entry(owner.id(), owner.api()))
                .toList();

        var replies = owners.stream()
                .map(owner -> owner.getValue().sendAsync("DELETE", team.path() + "/members/" + owner.getKey(), null))
                .toList();

        assertThat(replies.stream().map(reply -> reply.join().status())).containsExactlyInAnyOrder(204, 409);
    }

    @Test
    void addingAServiceAccountLeavesOneOfThatNameAlone() {
        team.member("robot", "reader");

        ana.api()
                .put(team.path() + "/service-accounts/Robot", Map.of("role", "owner", "ifAbsent", true))
                .expect(409);

        assertThat(ana.api().get(team.path() + "/members?q=robot").json().findValuesAsString("role"))
                .containsExactly("reader");
    }

    @Test
    void aRemovedServiceAccountsNameGivesNoneOfItsMemory() {
        Admin.TestMember first = team.member("robot");
        Agent before = Agent.of(gateway, first);
        String secret = Agent.marker();
        before.delivered(before.save(Agent.REPOSITORY, secret, Agent.TRANSCRIPT));
        ana.api().delete(team.path() + "/members/" + first.id()).expect(204);

        Admin.TestMember second = team.member("robot");

        assertThat(second.id())
                .isNotEqualTo(first.id())
                .isEqualTo(team.member("robot", "owner").id());
        assertThat(Agent.of(gateway, second).recall(Agent.REPOSITORY, secret)).isEmpty();
    }

    @Test
    void theUpgradeFindsAnEarlierTokensIssuerInTheAuditLog() throws IOException {
        Admin.TestToken token =
                new TestTeam(ana.api(), team.id(), team.name()).member("robot").token();
        team.member("robot").token();
        JsonNode issued =
                Events.of(gateway, AuditSearchTerm.DOCUMENT, token.id()).get(0);
        gateway.sql("UPDATE token SET issuer_id = NULL WHERE id = ?", token.id());
        String migration = Files.readString(Path.of("src/main/resources/db/migration/V28__ci_jobs.sql"));

        // The migration reads the released log, which had a row for each event.
        gateway.sql(
                "WITH audit_event (time, body) AS (SELECT now(), ?::text) "
                        + migration.substring(migration.indexOf("UPDATE token"), migration.lastIndexOf(';'))
                        + " AND team_id = ?",
                issued.toString(),
                team.id());

        assertThat(gateway.admin().get(handover).json().path("tokens").findValuesAsString("id"))
                .containsExactly(token.id().toString());
    }
}
