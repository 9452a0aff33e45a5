package dev.memgate.agent;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What one member can do, in the legacy dialect, on each store. */
@ParameterizedClass
@ValueSource(strings = {"default", "local"})
class RoundTripTest {

    private final Admin.TestTeam team;
    private final Agent ana;
    private final String word = marker();

    RoundTripTest(String store) {
        team = Admin.of(Gateway.shared()).team(Map.of("store", store));
        ana = Agent.of(Gateway.shared(), team.member("ana"));
    }

    @AfterEach
    void theUpstreamRefusedNothing() {
        assertThat(FakeUpstream.shared().refusals())
                .noneMatch(refusal -> refusal.request().contains(team.name() + ":"));
    }

    @Test
    void aNoteIsRecalledByEveryRouteUntilItIsDeleted() {
        String id = ana.delivered(ana.save(REPOSITORY, "The queue is called " + word + ".", Map.of("topic", "infra")));

        assertThat(ana.everything(REPOSITORY, word).lines())
                .allMatch(reply -> reply.contains(word))
                .noneMatch(reply -> reply.contains("mg:") || reply.contains("memgate_"));
        JsonNode hit = ana.http()
                .post("/v3/search", Map.of("q", word, "containerTags", List.of(REPOSITORY)))
                .json()
                .at("/results/0");
        assertThat(hit.path("documentId").asString()).isEqualTo(id);
        assertThat(hit.at("/metadata/topic").asString()).isEqualTo("infra");
        assertThat(ana.get(id).at("/containerTags/0").asString()).isEqualTo(REPOSITORY);
        assertThat(ana.http()
                        .get("/v3/documents/" + id + "/chunks")
                        .json()
                        .at("/chunks/0/content")
                        .asString())
                .contains(word);

        ana.http().delete("/v3/documents/" + id).expect(204);

        assertThat(ana.everything(REPOSITORY, word)).doesNotContain(word);
        ana.http().get("/v3/documents/" + id).expect(404);
        ana.http().delete("/v3/documents/" + id).expect(404);
    }

    @Test
    void aRepeatedCustomIdAppends() {
        String id = ana.append("main", "session", "first");
        assertThat(ana.append("main", "session", "second")).isEqualTo(id);

        assertThat(ana.get("session").path("content").asString()).isEqualTo("first\n\nsecond");
        assertThat(ana.get(ana.delivered(id)).path("content").asString()).isEqualTo("first\n\nsecond");
        assertThat(ana.list("main")).hasSize(1);
    }

    @Test
    void aPatchReplacesContentAndMergesMetadata() {
        String id = ana.delivered(ana.save("main", "Old " + word, Map.of("a", "1", "b", "2")));

        ana.http()
                .patch("/v3/documents/" + id, Map.of("content", "New " + word, "metadata", Map.of("b", "3")))
                .expect(200);
        ana.http()
                .patch("/v3/documents/" + id, Map.of("metadata", Map.of("c", "4")))
                .expect(200);

        assertThat(ana.get(id).path("content").asString()).isEqualTo("New " + word);
        eventually(() -> {
            assertThat(ana.recall("main", word)).containsExactly("New " + word);
            assertThat(ana.hits("main", word).at("/0/metadata"))
                    .isEqualTo(Json.MAPPER.valueToTree(Map.of("a", "1", "b", "3", "c", "4")));
        });
    }

    @Test
    void aHitIdOnTheDocumentRouteForgetsOnlyThatMemory() {
        String other = marker();
        ana.append("main", "session", "One is " + word + ".");
        String id = ana.delivered(ana.append("main", "session", "Two " + other + "."));
        String memory = ana.hits("main", word).at("/0/id").asString();

        ana.http().delete("/v3/documents/" + memory).expect(204);

        assertThat(ana.recall("main", word)).isEmpty();
        assertThat(ana.recall("main", other)).hasSize(1);
        assertThat(ana.get(id).path("content").asString()).contains(other);
        ana.http().delete("/v3/documents/" + memory).expect(404);
    }

    @Test
    void forgettingByContentNeedsTheExactText() {
        ana.delivered(ana.save("main", "Prefers " + word + "."));

        ana.http()
                .delete("/v4/memories", Map.of("containerTag", "main", "content", word))
                .expect(404);
        ana.http()
                .delete("/v4/memories", Map.of("containerTag", "main", "content", "Prefers " + word + "."))
                .expect(200);

        assertThat(ana.everything("main", word)).doesNotContain(word);
    }

    @Test
    void forgetMatchingChangesNothingOnADryRun() {
        ana.delivered(ana.save(REPOSITORY, "Uses " + word + "."));
        Function<Boolean, JsonNode> forget = dryRun -> ana.http()
                .post(
                        "/v4/memories/forget-matching",
                        Map.of("containerTag", REPOSITORY, "query", word, "dryRun", dryRun))
                .expect(200)
                .json();

        assertThat(forget.apply(true).path("candidates")).hasSize(1);
        assertThat(ana.recall(REPOSITORY, word)).hasSize(1);
        assertThat(forget.apply(false).path("forgotten")).hasSize(1);
        assertThat(ana.recall(REPOSITORY, word)).isEmpty();
    }

    @Test
    void aCreatedMemoryCanBeCorrectedAndForgottenByEitherId() {
        String noteId = ana.http()
                .post(
                        "/v4/memories",
                        Map.of("containerTag", "main", "memories", List.of(Map.of("content", "One " + word))))
                .expect(201)
                .json()
                .at("/memories/0/id")
                .asString();
        ana.http()
                .patch("/v4/memories", Map.of("containerTag", "main", "id", noteId, "newContent", "Two " + word))
                .expect(200);
        eventually(() -> assertThat(ana.recall("main", word)).containsExactly("Two " + word));

        String hitId = ana.hits("main", word).at("/0/id").asString();
        String successor = ana.http()
                .patch("/v4/memories", Map.of("containerTag", "main", "id", hitId, "newContent", "Three " + word))
                .expect(200)
                .json()
                .path("id")
                .asString();
        eventually(() -> assertThat(ana.recall("main", word)).containsExactly("Three " + word));

        ana.http()
                .delete("/v4/memories", Map.of("containerTag", "main", "id", successor))
                .expect(200);
        assertThat(ana.recall("main", word)).isEmpty();
    }

    @Test
    void aConversationSentWholeEachTimeIsStoredOnce() {
        List<Map<String, String>> messages = new ArrayList<>();
        for (String text : List.of("hello", "hi", "bye")) {
            messages.add(Map.of("role", "user", "content", text));
            for (int repeat = 0; repeat < 2; repeat++) {
                ana.http()
                        .with("x-stainless-retry-count", "0")
                        .post("/v4/conversations", Map.of("conversationId", "c1", "messages", messages))
                        .expect(200);
            }
        }

        assertThat(ana.get(ana.delivered("c1")).path("content").asString())
                .isEqualTo("user: hello\nuser: hi\nuser: bye");
    }

    @Test
    void aBatchKeepsItsOrderAndListsPage() {
        List<String> texts = IntStream.range(0, 25).mapToObj(i -> "Note " + i).toList();
        ana.http()
                .post("/v3/documents/batch", Map.of("containerTag", "main", "documents", texts))
                .expect(200);

        JsonNode page = ana.http()
                .post(
                        "/v3/documents/list",
                        Map.of("containerTags", List.of("main"), "page", "3", "order", "asc", "includeContent", true))
                .json();

        assertThat(page.path("memories").findValuesAsString("content")).isEqualTo(texts.subList(20, 25));
        assertThat(page.at("/pagination/totalPages").asInt()).isEqualTo(3);
        assertThat(ana.http()
                        .delete("/v3/documents/bulk", Map.of("containerTags", List.of("main")))
                        .json()
                        .path("deletedCount")
                        .asInt())
                .isEqualTo(25);
        assertThat(ana.list("main")).isEmpty();
    }
}
