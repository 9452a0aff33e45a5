package dev.memgate.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentRoute;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RecallOnlyTokenTest {
    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();
    private final Agent writer = Agent.of(gateway, team.member("ci", "owner"));

    @Test
    void itRecallsAndEveryChangingRouteOfEveryDoorRefusesIt() {
        String marker = Agent.marker();
        String note = writer.delivered(writer.save(Agent.REPOSITORY, marker));
        var job = new Agent(gateway.client(issue(Map.of("access", "Recall"))
                .expect(200)
                .json()
                .path("token")
                .asString()));
        String text = Agent.marker();
        var body = Map.of("containerTag", Agent.REPOSITORY, "content", text, "id", note);

        List<AgentRoute> changes = gateway.beans(AgentDoor.class).stream()
                .flatMap(door -> door.routes().stream())
                .filter(route -> !route.isRead()
                        && route.method() != null
                        && !route.action().matches("token\\..*|settings\\.ignore|mcp\\.message"))
                .toList();

        assertThat(changes).hasSizeGreaterThan(15).allSatisfy(route -> {
            String path = "/"
                    + String.join("/", route.segments()).replace("{id}", note).replaceAll("\\{\\w+}", Agent.REPOSITORY);
            assertThat(job.http()
                            .send(route.method().name(), path, body)
                            .expect(403)
                            .text())
                    .contains("recall_only");
        });
        var addMemory = Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", "add_memory", "arguments", Map.of("content", text)));
        assertThat(job.http().post("/mcp", addMemory).text()).contains("recall_only");
        assertThat(job.recall(Agent.REPOSITORY, marker)).containsExactly(marker);
        assertThat(gateway.sql("SELECT id FROM document WHERE team_id = ?", team.id()))
                .hasSize(1);
        assertThat(FakeUpstream.shared().requests(text)).isEmpty();
        job.http().patch("/v3/settings", "{}").expect(200);
        job.http().get("/v3/nothing").expect(404);
        job.http().delete("/self/token").expect(204);
    }

    @Test
    void aShortLivedTokenEndsOnTimeAndCannotBeRenewed() {
        JsonNode issued = issue(Map.of("expiresIn", " 15M ")).expect(200).json();

        assertThat(Duration.between(
                                Instant.now(),
                                Instant.parse(issued.path("expiresAt").asString()))
                        .toMinutes())
                .isBetween(12L, 15L);
        assertThat(gateway.client(issued.path("token").asString())
                        .post("/self/token/renewal", null)
                        .expect(403)
                        .text())
                .contains("token_not_renewable");
    }

    @ParameterizedTest
    @CsvSource({
        "expiresIn, 15",
        "expiresIn, 0s",
        "expiresIn, -5m",
        "expiresIn, 91d",
        "expiresIn, soon",
        "expiresIn, ''",
        "expiresIn, 99999999999999999999d",
        "access, read"
    })
    void aWrongLimitIsNamedAndIssuesNothing(String key, String value) {
        assertThat(issue(Map.of(key, value)).expect(400).json().path("field").asString())
                .isEqualTo(key);
        assertThat(team.api().get(team.path() + "/tokens").json().path("tokens"))
                .hasSize(1);
    }

    private Reply issue(Map<String, String> limits) {
        var body = new HashMap<>(limits);
        body.putAll(Map.of("cli", "codex", "machine", "runner"));
        return team.api().post(team.path() + "/service-accounts/ci/tokens", body);
    }
}
