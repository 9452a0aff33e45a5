package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Filtering the audit log by a token's id. */
class TokenHistoryTest {
    private final Gateway gateway = Gateway.shared();
    private final Client api = gateway.admin();
    private final Admin.TestTeam team = Admin.of(gateway).team();

    @Test
    void aTokensEventsRunFromItsIssueToItsRevocation() {
        Admin.TestMember ci = team.member("ci");
        Admin.TestToken token = ci.token();
        gateway.client(token.secret()).get("/v3/session").expect(200);
        gateway.client(ci.token().secret()).get("/v3/session").expect(200);
        JsonNode quarantine = api.post("/api/quarantines", Map.of("tokenId", token.id(), "reason", "It was leaked"))
                .expect(200)
                .json();
        api.delete("/api/quarantines/" + quarantine.path("id").asString()).expect(204);
        token.revoke();

        assertThat(actions(api, token.id()))
                .containsExactly("token.revoke", "quarantine.lift", "quarantine.impose", "session.get", "token.issue");
        assertThat(actions(api, token.id().toString().toUpperCase(Locale.ROOT) + "&action=token.issue"))
                .containsExactly("token.issue");
        assertThat(api.get("/api/audit/events.csv?tokenId=" + token.id())
                        .text()
                        .lines()
                        .skip(1))
                .hasSize(5);
        assertThat(actions(api, ci.id())).isEmpty();
    }

    @Test
    void theBrowserAndDeviceFlowsAndDisconnectingAreAmongThem() {
        Browser ana = team.person("Ana", "member");
        ana.connect("codex", "wsl");
        String first = newestToken();
        Client device = gateway.anonymous().with("Content-Type", "application/x-www-form-urlencoded");
        JsonNode begun = device.post("/auth/device/code", "client_id=codex&machine=wsl")
                .expect(200)
                .json();
        ana.open(begun.path("verification_uri_complete").asString())
                .submit("/auth/device")
                .submit("/auth/device/approve");
        String poll = "grant_type=urn:ietf:params:oauth:grant-type:device_code&client_id=codex&device_code=";
        JsonNode granted = device.post(
                        "/auth/device/token", poll + begun.path("device_code").asString())
                .expect(200)
                .json();
        gateway.client(granted.path("access_token").asString())
                .delete("/self/token")
                .expect(204);

        assertThat(List.of(first, newestToken()))
                .doesNotHaveDuplicates()
                .allSatisfy(id -> assertThat(actions(ana.api(), id)).containsExactly("token.revoke", "token.issue"));
    }

    @Test
    void removingAMemberAndErasingAPersonNameTheTokensThatTheyRevoke() {
        Admin.TestMember ci = team.member("ci");
        UUID removed = ci.token().id();
        api.delete(team.path() + "/members/" + ci.id()).expect(204);
        Browser ana = team.person("Ana", "member");
        ana.connect("codex", "wsl");
        String erased = newestToken();
        api.put("/api/people/" + ana.id() + "/erasure", Map.of("reason", "She asked for it", "sharedMemories", "keep"))
                .expect(200);

        assertThat(actions(api, removed)).containsExactly("member.remove", "token.issue");
        assertThat(actions(api, erased)).containsExactly("person.erase", "token.issue");
    }

    @Test
    void nobodysScopeWidens() {
        UUID token = team.member("ci").token().id();
        Admin.TestTeam other = Admin.of(gateway).team();
        Client stranger = other.person("Sam", "owner").api();
        String inTeam = token + "&team=" + team.name();

        assertThat(actions(team.person("Olga", "owner").api(), inTeam)).containsExactly("token.issue");
        assertThat(actions(team.person("Max", "member").api(), inTeam)).isEmpty();
        for (Object filter : List.of(token, inTeam, token + "&team=" + other.name())) {
            assertThat(actions(stranger, filter)).isEmpty();
        }
    }

    private String newestToken() {
        return api.get(team.path() + "/tokens")
                .expect(200)
                .json()
                .at("/tokens/0/id")
                .asString();
    }

    private static List<String> actions(Client asking, Object filter) {
        return asking.get("/api/audit/events?tokenId=" + filter)
                .expect(200)
                .json()
                .findValuesAsString("action");
    }
}
