package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.report.HooksVersion;
import dev.memgate.team.NameRules;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetRoutesTest {
    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();

    @Test
    void eachPersonAndMachineHasItsState() {
        String current = gateway.bean(HooksVersion.class).current();
        team.member("ci").token();
        team.person("Never", "member");
        gateway.admin()
                .put("/api/people/" + team.person("Suspended", "member").id() + "/suspension", null)
                .expect(204);
        Browser ana = team.person("Ana", "member");
        call(ana.connect("codex", "current"), "memgate-hooks/" + current);
        call(ana.connect("opencode", "Current"), "opencode/1.0");
        call(ana.connect("codex", "newer"), "memgate-hooks/100.0.0");
        String old = ana.connect("codex", "old");
        call(old, "memgate-hooks/0.10.0");
        call(old, "codex-mcp-client/1.0");
        ana.connect("codex", "quiet");
        ana.connect("codex", "expired");
        gateway.client(ana.connect("codex", "disconnected"))
                .delete("/self/token")
                .expect(204);
        gateway.sql("UPDATE token SET last_used_at = now() - interval '8 days' WHERE team_id = ?", team.id());
        gateway.sql("UPDATE token SET last_used_at = now() WHERE team_id = ? AND machine <> 'quiet'", team.id());
        gateway.sql(
                "UPDATE token SET expires_at = now() - interval '1 day' WHERE team_id = ? AND machine = 'expired'",
                team.id());

        assertThat(fleet(""))
                .containsExactly(
                        "notConnected never ",
                        "stopped ana expired",
                        "quiet ana quiet",
                        "outdated ana old",
                        "connected ana current",
                        "connected ana newer");
        assertThat(fleet("&state=outdated")).containsExactly("outdated ana old");
        assertThat(fleet("&q=NEV")).containsExactly("notConnected never ");
        assertThat(gateway.admin()
                        .get("/api/fleet/summary?team=" + team.name())
                        .expect(200)
                        .json())
                .isEqualTo(Json.MAPPER.readTree("""
                {"hooksVersion": "%s", "quietAfterDays": 7, "people": 2, "notConnected": 1, "stopped": 1, "quiet": 1,
                 "outdated": 1, "connected": 2}""".formatted(current)));
        gateway.admin().get("/api/fleet?team=no-such-team").expect(404);
    }

    private void call(String token, String userAgent) {
        gateway.client(token).with("User-Agent", userAgent).get("/self/token").expect(200);
    }

    private List<String> fleet(String filters) {
        return gateway.admin()
                .get("/api/fleet?team=" + team.name() + filters)
                .expect(200)
                .json()
                .path("fleet")
                .valueStream()
                .map(entry -> entry.path("state").asString() + " "
                        + NameRules.fold(entry.path("member").asString()) + " "
                        + NameRules.fold(entry.path("machine").asString("")))
                .toList();
    }
}
