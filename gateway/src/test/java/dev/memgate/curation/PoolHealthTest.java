package dev.memgate.curation;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Agent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PoolHealthTest {

    private final PoolScene scene = new PoolScene().policy(Map.of("store", "local"));

    @Test
    void itTellsLiveNotesFromDeadOnesAndSaysNothingOfAPrivateSide() {
        String word = marker();
        String used = scene.ana.delivered(scene.ana.save(REPOSITORY, word));
        String copied = scene.saved(scene.ana, "twice");
        String copy = scene.saved(scene.bo, "twice");
        scene.ana.delivered(scene.ana.save(REPOSITORY, word + " in confidence", TRANSCRIPT));
        for (Agent agent : List.of(scene.ana, scene.cy, scene.cy)) {
            agent.http()
                    .post("/v4/search", Map.of("containerTag", REPOSITORY, "q", word, "threshold", 0.7))
                    .expect(200);
        }
        scene.owner
                .post(scene.pool + "/search", Map.of("query", scene.text("twice")))
                .expect(200);
        scene.gateway
                .admin()
                .delete(scene.team.path() + "/members/"
                        + scene.team.member("bo").id())
                .expect(204);

        JsonNode health = scene.owner.get(scene.pool + "/health").expect(200).json();
        assertThat(Stream.of("notes", "mostUsed", "neverUsed", "copies", "authorLeft")
                        .map(key -> health.path(key).asInt()))
                .containsExactly(3, 1, 2, 2, 1);
        assertThat(health.path("days")).hasSize(30);
        assertThat(health.path("days").findValues("recalls").stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isEqualTo(3);
        assertThat(scene.memory(used).path("recalls").asInt()).isEqualTo(3);
        assertThat(scene.memory(used).path("recallers").asInt()).isEqualTo(2);
        assertThat(view("most_used")).containsExactly(used);
        assertThat(view("never_used")).isEqualTo(view("copies")).containsExactly(copied, copy);
        assertThat(view("author_left")).containsExactly(copy);
    }

    private List<String> view(String name) {
        return scene.owner
                .get(scene.pool + "/memories?view=" + name)
                .expect(200)
                .json()
                .path("memories")
                .valueStream()
                .map(memory -> memory.path("id").asString())
                .toList();
    }
}
