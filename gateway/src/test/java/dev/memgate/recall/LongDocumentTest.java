package dev.memgate.recall;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Text that is too long to hold at once is streamed, and comes out the same through every door. */
class LongDocumentTest {

    private final String word = marker();

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aLongDocumentIsReadWholeThroughEveryDoor(String store) {
        Admin.TestTeam team = Admin.of(Gateway.shared()).team(Map.of("store", store));
        Agent ana = Agent.of(Gateway.shared(), team.member("ana"));
        Client browser = team.person("Pia", "member").api();
        String start = (word + " says \"größer\" \\ 😀" + " -".repeat(500) + "\n").repeat(2200) + "end";
        String whole = start + "\n\nOne more line";
        ana.append(REPOSITORY, "long", start);
        String id = ana.append(REPOSITORY, "long", "One more line");
        String other = ana.delivered(ana.save(REPOSITORY, "A short one"));
        eventually(() -> assertThat(Gateway.shared().sql("SELECT FROM outbox WHERE team_id = ?", team.id()))
                .isEmpty());

        JsonNode tool = ana.http()
                .post(
                        "/mcp",
                        Map.of(
                                "jsonrpc",
                                "2.0",
                                "id",
                                1,
                                "method",
                                "tools/call",
                                "params",
                                Map.of("name", "getDocument", "arguments", Map.of("documentId", id))))
                .expect(200)
                .json()
                .path("result");
        String exported = browser.get(team.path() + "/pools/repository:" + REPOSITORY + "/export")
                .expect(200)
                .text();
        List<JsonNode> texts = List.of(
                ana.get(id).path("content"),
                ana.http()
                        .get("/ns/" + REPOSITORY + "/document/" + id)
                        .expect(200)
                        .json()
                        .path("content"),
                ana.list(REPOSITORY).at("/1/content"),
                tool.at("/structuredContent/document/content"),
                Json.MAPPER.readTree(tool.at("/content/0/text").asString()).at("/document/content"),
                browser.get(team.path() + "/memories/" + id).expect(200).json().at("/memory/text"),
                Json.MAPPER.readTree(exported.lines().findFirst().orElseThrow()).path("text"));

        // Not isEqualTo, whose message would hold the whole text.
        assertThat(texts.stream().map(text -> text.asString().equals(whole))).containsOnly(true);
        assertThat(exported).contains(other, "A short one");
        assertThat(String.join(
                                "",
                                team.api()
                                        .get("/api/documents/" + id + "/text")
                                        .expect(200)
                                        .json()
                                        .findValuesAsString("text"))
                        .length())
                .isEqualTo(whole.length() - 2);
        assertThat(team.api()
                        .get("/api/documents/" + id + "/exposure")
                        .json()
                        .path("certain")
                        .findValuesAsString("member"))
                .contains("ana", "Pia", "admin token");
    }
}
