package dev.memgate.curation;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.McpCalls.data;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Reply;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ExportAndImportTest {

    private final PoolScene from = new PoolScene().policy(Map.of());
    private final PoolScene to = new PoolScene().policy(Map.of());

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aPoolArrivesWithItsMetadataDatesBylinesAndStates(String store) {
        from.policy(Map.of("store", store));
        to.policy(Map.of("store", store));
        String labelled = from.ana.delivered(from.ana.save(REPOSITORY, from.text("labelled"), Map.of("area", "ops")));
        from.gateway.sql("UPDATE document SET created_at = '2024-02-03T04:05:06Z' WHERE id = ?", labelled);
        from.saved(from.ana, "forgotten");
        JsonNode hit = from.ana
                .hits(REPOSITORY, from.word)
                .valueStream()
                .filter(one -> one.path("memory").asString().endsWith("forgotten"))
                .findFirst()
                .orElseThrow();
        data(
                from.ana,
                "forget_memory",
                Map.of("containerTag", REPOSITORY, "id", hit.path("id").asString(), "confirm", true));
        String edited = from.saved(from.ana, "draft");
        data(from.bo, "edit_memory", Map.of("id", edited, "content", from.text("standing")));
        from.owner.put(from.note(edited) + "/standing", "{}").expect(204);
        data(
                from.bo,
                "add_memory",
                Map.of("supersedes", from.saved(from.ana, "superseded"), "content", from.text("successor")));
        data(from.cy, "flag_memory", Map.of("id", labelled, "reason", "Check this"));

        String file = from.owner.get(from.pool + "/export").expect(200).text();
        for (int time = 0; time < 2; time++) {
            JsonNode outcome = importing("pool=shared:work", file);
            assertThat(outcome.path("imported").asInt()).isEqualTo(5);
            assertThat(outcome.path("warnings")).isEmpty();
        }

        eventually(() -> assertThat(to.cy.recall(REPOSITORY, from.word))
                .containsExactlyInAnyOrder(from.text("labelled"), from.text("standing"), from.text("successor")));
        assertThat(to.cy.http()
                        .post(
                                "/v4/search",
                                Map.of(
                                        "containerTag",
                                        REPOSITORY,
                                        "q",
                                        from.word,
                                        "threshold",
                                        0,
                                        "filters",
                                        Map.of("AND", List.of(Map.of("key", "area", "value", "ops")))))
                        .json()
                        .findValuesAsString("memory"))
                .containsExactly(from.text("labelled"));
        assertThat(to.cy.http()
                        .post("/hooks/recall", Map.of("tag", REPOSITORY, "prompt", from.text("labelled")))
                        .text())
                .contains("note by Olga", "imported as written by ana with opencode on laptop, 2024-02-03");
        assertThat(PoolScene.sessionStart(to.cy, Map.of())).startsWith(from.text("standing"));
        assertThat(to.inbox().findValuesAsString("reason")).contains("cy: Check this");

        Map<String, JsonNode> lines = to.owner
                .get(to.pool + "/export")
                .text()
                .lines()
                .map(Json.MAPPER::readTree)
                .collect(Collectors.toMap(
                        line -> line.path("text").asString().replace(from.text(""), ""), line -> line));
        assertThat(lines).hasSize(5);
        assertThat(lines.get("labelled").path("createdAt").asString()).isEqualTo("2024-02-03T04:05:06Z");
        assertThat(lines.get("superseded").path("supersededBy"))
                .isEqualTo(lines.get("successor").path("id"));
        assertThat(lines.get("standing").at("/history/0/text").asString()).isEqualTo(from.text("draft"));
        assertThat(lines.get("standing").at("/history/0/origin/byline").asString())
                .startsWith("ana");
    }

    @Test
    void anExportFailsRatherThanLeaveTextOut() {
        String id = from.ana.save(REPOSITORY, from.text("first"));
        // Asking the gateway for the document would put its text in the cache.
        eventually(() -> assertThat(
                        from.gateway.sql("SELECT 1 FROM part WHERE document_id = ? AND state <> 'ACCEPTED'", id))
                .hasSize(1));
        try (var outage = FakeUpstream.shared().inject(Fault.status(503).containing(from.team.name() + ":"))) {
            from.owner.get(from.pool + "/export").expect(503);
        }
        from.policy(Map.of("store", "local", "projectPool", "moved"));
        from.ana.delivered(from.ana.save("repo_other__0123456789abcdef", "second"));
        from.gateway
                .admin()
                .post(from.team.path() + "/moves", Map.of("pool", "shared:moved"))
                .expect(200);
        Reply during = from.owner.get(from.team.path() + "/pools/shared:moved/export");
        assertThat(during.text()).contains(during.status() == 200 ? "second" : "If the pool is moving");
    }

    @Test
    void aTrialSaysWhoWouldReadEachLineAndAnImportCanBeUndone() {
        String file = line("a", "note")
                + Json.MAPPER.writeValueAsString(Map.of("text", to.text("said"), "metadata", TRANSCRIPT));
        assertThat(importing("trial=true&pool=shared:work", file).path("visibility"))
                .isEqualTo(Json.object().put("team", 1).put("review", 0).put("private", 1));
        assertThat(importing("trial=true&tag=work", file).path("pool").asString())
                .isEqualTo("private:tag:work");
        assertThat(FakeUpstream.shared().requests(to.word)).isEmpty();

        importing("pool=shared:work", line("b", "earlier"));
        String undo = to.team.path() + "/imports/"
                + importing("pool=shared:work", file + "\n" + line("b", "earlier"))
                        .path("id")
                        .asString();
        to.teammateRecalls("note", "earlier");
        assertThat(to.team
                        .person("Otto", "owner")
                        .api()
                        .delete(undo)
                        .json()
                        .path("deleted")
                        .asInt())
                .isZero();
        assertThat(to.owner.delete(undo).expect(200).json().path("deleted").asInt())
                .isEqualTo(2);
        to.teammateRecalls("earlier");
    }

    @Test
    void aCorrectedLineReplacesItsDocument() {
        importing("tag=" + REPOSITORY, line("a", "on Tuesday"));
        to.teammateRecalls("on Tuesday");
        importing("tag=" + REPOSITORY, line("a", "on Friday"));
        to.teammateRecalls("on Friday");
        assertThat(to.owner
                        .get(to.note(to.cy.list(REPOSITORY).at("/0/id").asString()) + "/history")
                        .text())
                .contains("on Tuesday");
    }

    @Test
    void anOlderCopyOfATranscriptTakesNothingAwayFromIt() {
        for (String said : List.of("later turn", "earlier turn")) {
            importing(
                    "tag=work",
                    Json.MAPPER.writeValueAsString(
                            Map.of("id", "talk", "text", to.text(said), "metadata", TRANSCRIPT)));
        }
        eventually(() -> assertThat(to.owner
                        .get("/api/me/teams/" + to.team.name() + "/export")
                        .text())
                .contains("later turn", "earlier turn"));
        assertThat(
                        to.gateway.sql(
                                "SELECT 1 FROM part p JOIN replacement r ON r.document_id = p.document_id JOIN document d ON d.id = p.document_id WHERE d.custom_id = 'talk'"))
                .isEmpty();
    }

    @Test
    void aDeleteDuringAnExportMakesItSkipNothing() throws InterruptedException {
        importing("pool=shared:work", lines(60));
        String unprocessed =
                "SELECT 1 FROM part WHERE document_id IN (SELECT id FROM document WHERE team_id = ?) AND state <> 'PROCESSED'";
        eventually(() -> assertThat(to.gateway.sql(unprocessed, to.team.id())).isEmpty());
        var begun = new CountDownLatch(1);
        Fault slowFirstPage = Fault.delay(Duration.ofSeconds(1)).times(1).on(request -> {
            boolean ours = request.toString().contains(to.team.name() + ":");
            if (ours) {
                begun.countDown();
            }
            return ours;
        });

        try (var slow = FakeUpstream.shared().inject(slowFirstPage)) {
            var file = CompletableFuture.supplyAsync(
                    () -> to.owner.get(to.pool + "/export").expect(200).text());
            assertThat(begun.await(1, TimeUnit.MINUTES)).isTrue();
            to.gateway.sql(
                    "UPDATE document SET deleted_at = now() WHERE team_id = ? AND custom_id = 'import:0'",
                    to.team.id());

            assertThat(file.join()
                            .lines()
                            .map(line -> Json.MAPPER.readTree(line).path("text").asString()))
                    .containsAll(IntStream.range(1, 60)
                            .mapToObj(i -> to.text("note " + i))
                            .toList());
        }
    }

    @Test
    void undoingAnImportThatWasSentAgainTakesWhatItsStoppedTryStored() {
        to.policy(Map.of("store", "local", "limits", Map.of("writeMegabytesPerDay", 1)));
        String file = lines(100) + line("large", "word ".repeat(220_000));
        assertThat(to.owner
                        .post(to.team.path() + "/import?pool=shared:work", file)
                        .expect(429)
                        .text())
                .containsPattern("Import [0-9a-f-]{36} stopped");

        String id = importing("pool=shared:work", lines(101)).path("id").asString();

        assertThat(to.owner
                        .delete(to.team.path() + "/imports/" + id)
                        .json()
                        .path("deleted")
                        .asInt())
                .isEqualTo(101);
    }

    @Test
    void theLastLineWithAnIdSaysWhetherItIsForgotten() {
        String forgotten = Json.MAPPER.writeValueAsString(Map.of("id", "a", "text", to.text("old"), "forgotten", true));

        importing("pool=shared:work", forgotten + "\n" + line("a", "new"));

        to.teammateRecalls("new");
    }

    @Test
    void historyCountsTowardsTheWriteBudget() {
        to.policy(Map.of("store", "local", "limits", Map.of("writeMegabytesPerDay", 1)));
        Function<String, String> withHistory = id -> Json.MAPPER.writeValueAsString(Map.of(
                "id",
                id,
                "text",
                to.text(id),
                "history",
                Collections.nCopies(40, Map.of("text", "word ".repeat(3000)))));

        importing("pool=shared:work", withHistory.apply("first"));
        to.owner
                .post(to.team.path() + "/import?pool=shared:work", withHistory.apply("second"))
                .expect(429);

        to.teammateRecalls("first");
    }

    private String lines(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> line("" + i, "note " + i))
                .collect(Collectors.joining());
    }

    private String line(String id, String rest) {
        return Json.MAPPER.writeValueAsString(Map.of("id", id, "text", to.text(rest))) + "\n";
    }

    private JsonNode importing(String query, String file) {
        return to.owner
                .post(to.team.path() + "/import?" + query, file)
                .expect(200)
                .json();
    }
}
