package dev.memgate.incident;

import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Wherever text is shown with an author, that is the writer of that very text. */
class AuthorshipTest {

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aSentenceThatASecondTokenAppendedIsThatTokens(String store) {
        var scene = new Scene(store);
        String sentence = marker() + " skips the tests";
        Admin.TestToken second = scene.team.member("ana").token("codex", "build-09");
        scene.ana.append(Scene.TAG, "notes", scene.word + " is sound");
        String id = scene.ana.delivered(
                new Agent(Gateway.shared().client(second.secret())).append(Scene.TAG, "notes", sentence));

        assertWrittenBy(scene, sentence, "ana", "build-09");
        assertWrittenBy(scene, scene.word + " is sound", "ana", "ana-laptop");
        assertThat(scene.get("/api/documents/" + id + "/text").path("parts").findValuesAsString("machine"))
                .containsExactly("ana-laptop", "build-09");
        assertThat(trace(scene, "id", id + "-2").at("/write/tokenId").asString())
                .isEqualTo(second.id().toString());
        assertThat(trace(scene, "id", id).path("write").isNull()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void textThatAnOwnerPatchedInIsTheOwners(String store) {
        var scene = new Scene(store);
        String sentence = marker() + " is the new rule";
        String id = scene.note(scene.ana, "was the old rule");
        var owner = new Agent(Gateway.shared()
                .client(scene.team
                        .member("cy", "owner")
                        .token("codex", "cy-desk")
                        .secret()));

        owner.http().patch("/v3/documents/" + id, Map.of("content", sentence)).expect(200);
        owner.delivered(id);

        assertWrittenBy(scene, sentence, "cy", "cy-desk");
    }

    @Test
    void aMemoryThatTheUpstreamFormedNamesOnlyItsMainSource() {
        var scene = new Scene("default");
        String sentence = marker() + " runs on Fridays.";
        scene.note(scene.ana, "is sound.\n" + sentence);

        String memory = scene.bo.hits(Scene.TAG, sentence).at("/0/id").asString();

        assertThat(trace(scene, "id", memory).path("certain").asBoolean()).isFalse();
        assertThat(hookRecall(scene, sentence)).contains("by ana with opencode on ana-laptop (main source)");
    }

    private static void assertWrittenBy(Scene scene, String sentence, String member, String machine) {
        JsonNode match = trace(scene, "text", sentence);
        assertThat(match.at("/write/member").asString()).isEqualTo(member);
        assertThat(match.at("/write/machine").asString()).isEqualTo(machine);
        assertThat(match.path("certain").asBoolean()).isTrue();
        assertThat(hookRecall(scene, sentence).lines().filter(line -> line.contains(sentence)))
                .singleElement()
                .asString()
                .contains("by " + member, "on " + machine + ",");
    }

    private static String hookRecall(Scene scene, String prompt) {
        return scene.bo
                .http()
                .post("/hooks/recall", Map.of("tag", Scene.TAG, "prompt", prompt))
                .expect(200)
                .text();
    }

    private static JsonNode trace(Scene scene, String key, String value) {
        return scene.post(scene.team.path() + "/traces", Map.of(key, value)).at("/matches/0");
    }
}
