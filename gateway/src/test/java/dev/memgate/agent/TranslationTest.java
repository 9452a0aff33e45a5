package dev.memgate.agent;

import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Filters, awkward text and the v5 dialect mean the same on each store. */
@ParameterizedClass
@ValueSource(strings = {"default", "local"})
class TranslationTest {

    private final Admin.TestTeam team;
    private final Agent ana;
    private final String word = marker();

    TranslationTest(String store) {
        team = Admin.of(Gateway.shared()).team(Map.of("store", store));
        ana = Agent.of(Gateway.shared(), team.member("ana"));
    }

    @AfterEach
    void theUpstreamRefusedNothing() {
        assertThat(FakeUpstream.shared().refusals())
                .noneMatch(refusal -> refusal.request().contains(team.name() + ":"));
    }

    @Test
    void legacyFiltersChooseTheSameDocumentsInSearchAndList() {
        ana.save("main", word + " one", Map.of("n", 1, "who", "Ana", "tags", List.of("a"), "done", true));
        ana.delivered(
                ana.save("main", word + " two", Map.of("n", 2, "who", "Bo", "tags", List.of("b"), "done", false)));
        Map<String, String> expected = Map.of(
                "{'key':'who','value':'ana','ignoreCase':'true'}", "one",
                "{'key':'who','value':'Ana','negate':true}", "two",
                "{'key':'n','value':'1','filterType':'numeric','numericOperator':'>'}", "two",
                "{'key':'n','value':'1','filterType':'numeric','numericOperator':'>','negate':true}", "one",
                "{'key':'n','value':'2'}", "two",
                "{'key':'done','value':'true'}", "one",
                "{'key':'tags','value':'b','filterType':'array_contains'}", "two",
                "{'OR':[{'key':'who','value':'n','filterType':'string_contains'},{'key':'who','value':'Cy'}]}", "one");

        expected.forEach((condition, text) -> {
            JsonNode filters = Json.MAPPER.readTree(("{'AND':[" + condition + "]}").replace('\'', '"'));
            var body = Map.of("containerTag", "main", "q", word, "filters", filters, "includeContent", true);
            assertThat(ana.http().post("/v4/search", body).expect(200).json().findValuesAsString("memory"))
                    .as(condition)
                    .containsExactly(word + " " + text);
            assertThat(ana.http().post("/v3/documents/list", body).json().findValuesAsString("content"))
                    .as(condition)
                    .containsExactly(word + " " + text);
        });
    }

    @Test
    void textTooLongForTheUpstreamIsSplitAndComesBackWhole() {
        String text = "長い行です。 A long line 😀\n".repeat(60_000);

        String id = ana.delivered(ana.save("main", text));

        assertThat(ana.states(id)).hasSize(3);
        assertThat(ana.get(id).path("content").asString().equals(text)).isTrue();
    }

    @Test
    void anyUnicodeComesBackAsValidText() {
        String body =
                "{\"containerTag\":\"チーム/ä b\",\"content\":\"nul\\u0000 half\\ud83d 😀 مرحبا\",\"metadata\":{\"k\\u0000\":[\"\\udc00\"],\"o\":{\"x\":1}}}";

        String id = ana.http()
                .post("/v3/documents", body)
                .expect(200)
                .json()
                .path("id")
                .asString();

        JsonNode stored = ana.get(ana.delivered(id));
        assertThat(stored.path("content").asString()).isEqualTo("nul\uFFFD half\uFFFD 😀 مرحبا");
        assertThat(stored.at("/metadata/o").asString()).isEqualTo("{\"x\":1}");
        assertThat(ana.list("チーム/ä b")).hasSize(1);
    }

    @Test
    void theV5DialectReachesTheSamePools() {
        String namespace = "/ns/team%3Amain";
        Client http = ana.http();
        String id = http.post(namespace + "/document", Map.of("content", "One " + word, "id", "s3://a/b"))
                .expect(200)
                .json()
                .path("id")
                .asString();
        JsonNode batch = http.post(
                        namespace + "/document/batch", Map.of("documents", List.of(Map.of("content", "Two " + word))))
                .expect(200)
                .json();
        ana.delivered(batch.at("/results/0/id").asString());

        assertThat(ana.recall("team:main", word)).hasSize(2);
        JsonNode document = http.get(namespace + "/document/s3%3A%2F%2Fa%2Fb?include=chunks&include=memories")
                .expect(200)
                .json();
        assertThat(document.at("/chunks/0/content").asString()).isEqualTo("One " + word);
        String memory = document.at("/memories/0/id").asString();
        assertThat(http.get(namespace + "/memories/" + memory + "?include=documents")
                        .json()
                        .at("/included/document/id")
                        .asString())
                .isEqualTo(id);
        assertThat(http.get("/namespaces").json().findValuesAsString("namespace"))
                .containsExactly("team:main");
        http.get("/ns/other/document/" + id).expect(404);

        JsonNode forgotten = http.delete(namespace + "/memories", Map.of("ids", List.of(memory, "nope")))
                .expect(200)
                .json();
        assertThat(forgotten.path("count").asInt()).isEqualTo(1);
        assertThat(forgotten.at("/errors/0/error").asString()).isEqualTo("Memory not found");
        http.patch(namespace + "/document/" + id, Map.of("content", "Three " + word))
                .expect(200);
        assertThat(http.delete(namespace + "/document", Map.of("ids", List.of(id)))
                        .json()
                        .path("count")
                        .asInt())
                .isEqualTo(1);
        assertThat(ana.recall("team:main", word)).containsExactly("Two " + word);
    }
}
