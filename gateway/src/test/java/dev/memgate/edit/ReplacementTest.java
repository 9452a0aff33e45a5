package dev.memgate.edit;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Old text stays until its store has the new, and what is forgotten does not come back. */
class ReplacementTest {

    private final FakeUpstream upstream = FakeUpstream.shared();
    private final Admin.TestTeam team =
            Admin.of(Gateway.shared()).team(Map.of("limits", Map.of("recallBurst", 10_000)));
    private final Agent ana = Agent.of(Gateway.shared(), team.member("ana"));
    private final String word = marker();

    @ParameterizedTest
    @ValueSource(strings = {"patch", "correction"})
    void aRefusedChangeLosesNothingEvenWhenItIsDiscarded(String kind) {
        String id = ana.delivered(ana.save(REPOSITORY, word + " old"));

        try (var refusal = upstream.inject(
                Fault.status(400).on(request -> request.isWrite() && request.contains(word + " new")))) {
            change(kind, id);
            String letter = deadLetter();
            assertThat(ana.recall(REPOSITORY, word)).containsExactly(word + " old");
            assertThat(ana.get(id).path("content").asString()).isEqualTo(word + " old");
            assertThat(ana.states(id).contains("failed")).isEqualTo(kind.equals("patch"));
            team.api().delete(letter).expect(204);
        }

        awaitFinished();
        assertThat(ana.recall(REPOSITORY, word)).containsExactly(word + " old");
        assertThat(ana.get(id).path("content").asString()).isEqualTo(word + " old");
        assertThat(ana.states(id)).hasSize(1).doesNotContain("failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"patch", "correction"})
    void aChangeThatIsRetriedReplacesTheOldText(String kind) {
        String id = ana.delivered(ana.save(REPOSITORY, word + " old"));
        String letter;
        try (var refusal = upstream.inject(
                Fault.status(400).on(request -> request.isWrite() && request.contains(word + " new")))) {
            change(kind, id);
            letter = deadLetter();
        }

        team.api().post(letter + "/retry", "").expect(204);

        eventually(() -> assertThat(ana.recall(REPOSITORY, word)).containsExactly(word + " new"));
        awaitFinished();
        assertThat(hybrid()).contains(word + " new").doesNotContain(word + " old");
        eventually(() -> assertThat(upstream.requests(team.name() + ":"))
                .anyMatch(request -> request.method().equals("DELETE")));
    }

    @Test
    void theOldTextComesBackIfTheStoreTakesTheNewAndCannotProcessIt() {
        String id = ana.delivered(ana.save(REPOSITORY, word + " old"));

        try (var failing = upstream.inject(Fault.failsProcessing().containing(word + " new"))) {
            change("patch", id);
            deadLetter();
        }

        eventually(() -> assertThat(ana.recall(REPOSITORY, word)).containsExactly(word + " old"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "content", "query"})
    void aForgottenMemoryDoesNotComeBackAsAChunk(String by) {
        ana.delivered(ana.save(REPOSITORY, "Lunch is at noon.\n" + word + " secret plan."));
        ana.delivered(ana.save(REPOSITORY, word + " kept"));
        String memory = ana.hits(REPOSITORY, word + " secret plan").at("/0/id").asString();
        String text = ana.recall(REPOSITORY, word + " secret plan").get(0);
        assertThat(chunks()).contains("secret plan");

        switch (by) {
            case "id" ->
                ana.http()
                        .delete("/v4/memories", Map.of("containerTag", REPOSITORY, "id", memory))
                        .expect(200);
            case "content" ->
                ana.http()
                        .delete("/v4/memories", Map.of("containerTag", REPOSITORY, "content", text))
                        .expect(200);
            default ->
                ana.http()
                        .post(
                                "/v4/memories/forget-matching",
                                Map.of("containerTag", REPOSITORY, "query", "secret plan"))
                        .expect(200);
        }
        // Past the time for which the memory's own id is withheld.
        eventually(() -> assertThat(Gateway.shared().sql("SELECT FROM outbox WHERE team_id = ?", team.id()))
                .isEmpty());
        Gateway.shared()
                .sql(
                        "UPDATE forgotten_memory SET confirmed_at = now() - interval '1 day' WHERE side_id IN (SELECT id FROM side WHERE team_id = ?)",
                        team.id());
        Gateway.shared().bean(ChangeFeed.class).announce(ChangeTopic.REMOVALS).block();

        assertThat(chunks() + hybrid()).contains(word + " kept").doesNotContain("secret plan");
        assertThat(ana.http()
                        .post(
                                "/v3/search",
                                Map.of(
                                        "containerTag",
                                        REPOSITORY,
                                        "q",
                                        word + " secret plan",
                                        "limit",
                                        1,
                                        "chunkThreshold",
                                        0))
                        .text())
                .contains(word + " kept");
    }

    @Test
    void whileAPatchIsQueuedItsNewTextIsTheNoteAndTheOldCanBeSavedAnew() {
        String id = ana.delivered(ana.save(REPOSITORY, word + " old"));

        try (var outage = upstream.inject(
                Fault.status(503).on(request -> request.isWrite() && request.contains(word + " new")))) {
            change("patch", id);

            assertThat(ana.save(REPOSITORY, word + " old")).isNotEqualTo(id);
            ana.http()
                    .delete("/v4/memories", Map.of("containerTag", REPOSITORY, "content", word + " new"))
                    .expect(200);
            ana.http().get("/v3/documents/" + id).expect(404);
        }
    }

    @Test
    void deletingARefusedCorrectionKeepsTheMemory() {
        String id = ana.delivered(ana.save(REPOSITORY, word + " old"));
        try (var refusal = upstream.inject(
                Fault.status(400).on(request -> request.isWrite() && request.contains(word + " new")))) {
            change("correction", id);
            deadLetter();
        }

        ana.http()
                .delete("/v3/documents/" + ana.list(REPOSITORY).at("/0/id").asString())
                .expect(204);

        awaitFinished();
        assertThat(ana.recall(REPOSITORY, word)).containsExactly(word + " old");
    }

    @Test
    void theOldTextLeavesTheProfileAndTheStoreWithoutWaitingForNewMemories() {
        String id = ana.delivered(ana.save(REPOSITORY, word + " old"));

        try (var slow = upstream.inject(Fault.staysDreaming().containing(word + " new"))) {
            change("patch", id);
            ana.delivered(id);

            eventually(() -> assertThat(ana.http()
                            .post("/v4/profile", Map.of("containerTag", REPOSITORY))
                            .text())
                    .doesNotContain(word + " old"));
            awaitFinished();
        }
    }

    @Test
    void manyIdsAreLookedUpWithFewUpstreamCalls() {
        ana.delivered(ana.save(REPOSITORY, word));
        String real = ana.hits(REPOSITORY, word).at("/0/id").asString();
        List<String> ids = Stream.concat(
                        Stream.of(real), IntStream.range(1, 500).mapToObj(i -> real + i))
                .toList();
        int before = upstream.requests(team.name() + ":").size();

        JsonNode reply = ana.http()
                .post("/v4/memories/forget-matching", Map.of("containerTag", REPOSITORY, "ids", ids, "dryRun", true))
                .expect(200)
                .json();

        assertThat(reply.path("candidates").findValuesAsString("id")).containsExactly(real);
        assertThat(upstream.requests(team.name() + ":").size() - before).isLessThan(5);
    }

    private void change(String kind, String id) {
        if (kind.equals("patch")) {
            ana.http()
                    .patch("/v3/documents/" + id, Map.of("content", word + " new"))
                    .expect(200);
        } else {
            String memory = ana.hits(REPOSITORY, word).at("/0/id").asString();
            ana.http()
                    .patch(
                            "/v4/memories",
                            Map.of("containerTag", REPOSITORY, "id", memory, "newContent", word + " new"))
                    .expect(200);
        }
    }

    private String deadLetter() {
        String letters = team.path() + "/dead-letters";
        eventually(() -> {
            hurryReceipts();
            assertThat(team.api().get(letters).json().path("deadLetters")).hasSize(1);
        });
        return letters + "/"
                + team.api().get(letters).json().at("/deadLetters/0/id").asString();
    }

    private void awaitFinished() {
        eventually(() -> {
            hurryReceipts();
            assertThat(Gateway.shared()
                            .sql(
                                    "SELECT FROM replacement r JOIN side s ON s.id = r.side_id WHERE s.team_id = ?",
                                    team.id()))
                    .isEmpty();
        });
    }

    private void hurryReceipts() {
        Gateway.shared()
                .sql(
                        "UPDATE part SET next_check_at = now() WHERE next_check_at > now() AND side_id IN (SELECT id FROM side WHERE team_id = ?)",
                        team.id());
    }

    private String chunks() {
        return ana.http()
                .post("/v3/search", Map.of("containerTag", REPOSITORY, "q", word, "chunkThreshold", 0))
                .expect(200)
                .text();
    }

    private String hybrid() {
        return ana.http()
                .post(
                        "/v4/search",
                        Map.of(
                                "containerTag",
                                REPOSITORY,
                                "q",
                                word,
                                "threshold",
                                0,
                                "searchMode",
                                "hybrid",
                                "include",
                                Map.of("documents", true)))
                .expect(200)
                .text();
    }
}
