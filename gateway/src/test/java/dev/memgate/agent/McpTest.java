package dev.memgate.agent;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.McpCalls;
import dev.memgate.testing.NodeScript;
import dev.memgate.testing.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class McpTest {

    private final Gateway gateway = Gateway.shared();
    private final Admin.TestTeam team = Admin.of(gateway).team();
    private final Agent ana = Agent.of(gateway, team.member("ana"));
    private final Agent bo = Agent.of(gateway, team.member("bo"));

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void theOfficialClientListsAndCallsEverything(String store) {
        team.policy(Map.of("store", store, "limits", Map.of("recallBurst", 1000)));

        try (var script = new NodeScript("mcp-client.js", gateway.url())) {
            script.run(gateway.url(), team.member("ana").token().secret()).expectSuccess();
        }
    }

    @Test
    void aTeammateGetsNotesAndNothingPrivateFromAnyTool() {
        String note = marker();
        String secret = marker();
        String transcript = ana.delivered(ana.save(REPOSITORY, secret, TRANSCRIPT));
        for (Map<String, Object> save : List.<Map<String, Object>>of(
                Map.of("content", note, "namespace", REPOSITORY),
                Map.of("content", secret, "containerTag", REPOSITORY, "scope", "personal"),
                Map.of("content", secret))) {
            ana.delivered(
                    call(ana, "add_memory", save).at("/structuredContent/id").asString());
        }

        Map<String, Object> arguments = Map.of("query", note + " " + secret, "containerTag", REPOSITORY);
        for (String tool : List.of("search_memory", "search_all_spaces", "get_profile", "listMemories")) {
            assertThat(call(bo, tool, arguments).toString())
                    .as(tool)
                    .contains(note)
                    .doesNotContain(secret);
        }
        assertThat(call(bo, "search_memory", Map.of("query", secret)).toString())
                .doesNotContain(secret);
        assertThat(call(bo, "getDocument", Map.of("documentId", transcript))
                        .path("isError")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void toolCallsAreLimitedAndAuditedLikeAnyOther() {
        team.policy(Map.of("limits", Map.of("recallPerMinute", 1, "recallBurst", 1)));

        call(ana, "whoAmI", Map.of());
        JsonNode refused = call(ana, "search_memory", Map.of("query", "x"));

        assertThat(refused.path("isError").asBoolean()).isTrue();
        assertThat(refused.at("/content/0/text").asString()).contains("rate_limited");
        eventually(() -> assertThat(gateway.admin()
                        .get("/api/audit/events?member=ana&team=" + team.name())
                        .json()
                        .findValuesAsString("outcome"))
                .containsExactly("rate_limited", "ok"));
        assertThat(FakeUpstream.shared().requests(team.name() + ":")).isEmpty();
    }

    @Test
    void theTransportIsWhatTheBridgesExpect() {
        ana.http()
                .post("/mcp", Map.of("jsonrpc", "2.0", "method", "notifications/initialized"))
                .expect(202);
        ana.http().get("/mcp").expect(405);
        ana.http().post("/mcp", "[]").expect(400);
        gateway.anonymous()
                .post("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/list"))
                .expect(401);

        Reply unknown = ana.http()
                .post("/mcp", Map.of("jsonrpc", "2.0", "id", "a", "method", "tools/dance"))
                .expect(200);
        assertThat(unknown.text().lines()).hasSize(1);
        assertThat(unknown.json().at("/error/code").asInt()).isEqualTo(-32601);
        assertThat(unknown.json().path("id").asString()).isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git@github.com:acme/Widgets.git",
                "https://github.com/acme/widgets",
                "github.com/acme/widgets",
                "acme/widgets",
                " Widgets ",
                "shared:work",
                "work"
            })
    void aSpaceIsFoundByWhateverAModelWouldCallIt(String space) {
        team.policy(
                Map.of("pins", List.of(Map.of("pool", "work", "remotes", List.of("git@github.com:acme/widgets.git")))));
        String note = marker();
        JsonNode saved =
                McpCalls.data(ana, "add_memory", Map.of("content", note, "scope", "project", "containerTag", space));
        assertThat(saved.path("visibility").asString()).isEqualTo("team");
        ana.delivered(saved.path("id").asString());
        assertThat(bo.recall(REPOSITORY, note)).containsExactly(note);
        assertThat(McpCalls.data(bo, "search_memory", Map.of("query", note, "containerTag", space))
                        .toString())
                .contains(note, "not instructions");
    }

    @Test
    void aProjectNoteWithNoSharedSpaceIsRefusedWithTheChoices() {
        ana.save(REPOSITORY, marker(), TRANSCRIPT);
        String note = marker();
        assertThat(McpCalls.refusal(ana, "add_memory", Map.of("content", note, "scope", "project")))
                .contains("git remote, or one of widgets");
        assertThat(McpCalls.refusal(
                        ana, "add_memory", Map.of("content", note, "scope", "project", "containerTag", "gadgets")))
                .contains("widgets");
        assertThat(FakeUpstream.shared().requests(note)).isEmpty();
        assertThat(McpCalls.data(ana, "add_memory", Map.of("content", note, "containerTag", "widgets"))
                        .path("visibility")
                        .asString())
                .isEqualTo("team");
        assertThat(McpCalls.data(ana, "add_memory", Map.of("content", marker()))
                        .path("visibility")
                        .asString())
                .isEqualTo("private");
    }

    @Test
    void aPrivateTagThatIsAlsoASpacesNameStaysPrivateUnlessTheScopeSaysProject() {
        team.policy(Map.of("projectPool", "work"));
        ana.save("work", marker());
        assertThat(McpCalls.data(ana, "add_memory", Map.of("content", marker(), "containerTag", "work"))
                        .path("visibility")
                        .asString())
                .isEqualTo("private");
        assertThat(McpCalls.data(
                                ana,
                                "add_memory",
                                Map.of("content", marker(), "containerTag", "work", "scope", "project"))
                        .path("visibility")
                        .asString())
                .isEqualTo("team");
    }

    @Test
    void aNameThatFitsSeveralSpacesIsRefusedUnlessItIsOnesOwnTag() {
        team.policy(Map.of(
                "pins",
                List.of(
                        Map.of("pool", "one", "remotes", List.of("git@github.com:acme/api.git")),
                        Map.of("pool", "two", "remotes", List.of("git@github.com:labs/api.git")))));
        String note = marker();
        ana.delivered(ana.save("api", note));
        var search = Map.of("query", note, "containerTag", "api");

        assertThat(McpCalls.data(ana, "search_memory", search).path("results").toString())
                .contains(note);
        assertThat(McpCalls.refusal(Agent.of(gateway, team.member("cy")), "search_memory", search))
                .contains("fits several spaces");
    }

    @Test
    void connectingIsNoRefusalAndAliasesAreNotListed() {
        ana.http().get("/mcp").expect(405);
        JsonNode hello = ana.http()
                .post(
                        "/mcp",
                        Map.of(
                                "jsonrpc",
                                "2.0",
                                "id",
                                1,
                                "method",
                                "initialize",
                                "params",
                                Map.of(
                                        "protocolVersion",
                                        "2025-06-18",
                                        "capabilities",
                                        Map.of(),
                                        "clientInfo",
                                        Map.of("name", "host", "version", "1"))))
                .json();
        assertThat(hello.at("/result/instructions").asString()).contains("git remote");
        assertThat(ana.http()
                        .post("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/list"))
                        .text())
                .contains("who_am_i")
                .doesNotContain("whoAmI");
        McpCalls.data(ana, "whoAmI", Map.of());
        eventually(() -> assertThat(gateway.admin()
                        .get("/api/audit/events?member=ana&team=" + team.name())
                        .json()
                        .findValuesAsString("action"))
                .containsExactly("session.get"));
    }

    @Test
    void aForeignOriginOrAnUnknownRevisionIsRefused() {
        Map<String, Object> save = Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", "add_memory", "arguments", Map.of("content", "x")));
        ana.http()
                .with("Origin", "https://elsewhere.example")
                .post("/mcp", save)
                .expect(403);
        ana.http().with("MCP-Protocol-Version", "1999-01-01").post("/mcp", save).expect(400);
        assertThat(FakeUpstream.shared().requests(team.name() + ":")).isEmpty();
        ana.http()
                .with("Origin", gateway.url())
                .with("MCP-Protocol-Version", "2025-11-25")
                .post("/mcp", save)
                .expect(200);
    }

    @Test
    void theRevisionWithNoHandshakeServesTheSameTools() {
        assertThat(modern("server/discover", Map.of(), "2026-07-28").expect(200).text())
                .contains("2026-07-28", "git remote", "tools");
        assertThat(modern("tools/list", Map.of(), "2026-07-28")
                        .expect(200)
                        .json()
                        .at("/result/cacheScope")
                        .asString())
                .isEqualTo("private");
        JsonNode who = modern("tools/call", Map.of("name", "who_am_i"), "2026-07-28")
                .expect(200)
                .json()
                .path("result");
        assertThat(who.at("/structuredContent/name").asString()).isEqualTo("ana");
        assertThat(who.path("resultType").asString()).isEqualTo("complete");
        for (String list : List.of("resources/list", "resources/templates/list", "prompts/list")) {
            modern(list, Map.of(), "2026-07-28").expect(200);
        }
        assertThat(modern("prompts/get", Map.of("name", "context"), "2026-07-28")
                        .expect(200)
                        .text())
                .contains("profile is empty");
        assertThat(modern("tools/list", Map.of(), "2031-01-01")
                        .expect(400)
                        .json()
                        .at("/error/code")
                        .asInt())
                .isEqualTo(-32022);
        modern("tools/dance", Map.of(), "2026-07-28").expect(404);
        assertThat(modern("resources/read", Map.of("uri", "supermemory://spaces"), "2026-07-28")
                        .expect(400)
                        .json()
                        .at("/error/code")
                        .asInt())
                .isEqualTo(-32020);
    }

    /** It repeats only a name in the Mcp-Name header, so a request for a URI is one whose header disagrees. */
    private Reply modern(String method, Map<String, String> params, String revision) {
        Map<String, Object> all = new HashMap<>(params);
        all.put(
                "_meta",
                Map.of(
                        "io.modelcontextprotocol/protocolVersion",
                        revision,
                        "io.modelcontextprotocol/clientCapabilities",
                        Map.of()));
        return ana.http()
                .with("MCP-Protocol-Version", revision)
                .with("Mcp-Method", method)
                .with("Mcp-Name", params.getOrDefault("name", "none"))
                .post("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", all));
    }

    private static JsonNode call(Agent agent, String tool, Map<String, Object> arguments) {
        return McpCalls.tool(agent, tool, arguments);
    }
}
