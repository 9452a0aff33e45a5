package dev.memgate.curation;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static dev.memgate.testing.McpCalls.data;
import static dev.memgate.testing.McpCalls.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class NoteEditsTest {

    private final PoolScene scene = new PoolScene().policy(Map.of());

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aTeammateEditsANoteAndAnOwnerRestoresIt(String store) {
        scene.policy(Map.of("store", store));
        String id = scene.saved(scene.ana, "deploys run on Tuesday");
        String memoryId = scene.bo.hits(REPOSITORY, scene.word).at("/0/id").asString();
        data(scene.bo, "edit_memory", Map.of("id", memoryId, "content", scene.text("deploys run on Friday")));
        scene.teammateRecalls("deploys run on Friday");
        assertThat(scene.memory(id).at("/firstWrite/member").asString()).isEqualTo("bo");

        JsonNode earlier = data(scene.cy, "get_history", Map.of("id", id)).path("earlier");
        assertThat(earlier.findValuesAsString("author")).containsExactly("ana");
        scene.owner
                .post(scene.note(id) + "/restore", Map.of("earlier", 1, "version", 2))
                .expect(200);
        scene.teammateRecalls("deploys run on Tuesday");
        assertThat(scene.owner.get(scene.note(id) + "/history").json().findValuesAsString("member"))
                .containsExactly("bo", "ana");
    }

    @Test
    void ofTwoEditsAtOnceTheSecondGetsAConflict() {
        String id = scene.saved(scene.ana, "first");
        var replies = IntStream.range(0, 4)
                .mapToObj(i -> scene.owner.sendAsync(
                        "PUT", scene.note(id), Map.of("text", scene.text("edit " + i), "version", 1)))
                .toList();
        assertThat(replies.stream().map(reply -> reply.join().status())).containsExactlyInAnyOrder(200, 409, 409, 409);
    }

    @Test
    void aReaderOrAnotherTeamChangesNothing() {
        String id = scene.saved(scene.ana, "first");
        String attempt = marker();
        for (Agent agent : List.of(scene.cy, new PoolScene().ana)) {
            refusal(agent, "edit_memory", Map.of("id", id, "content", attempt));
            refusal(agent, "add_memory", Map.of("supersedes", id, "content", attempt));
        }
        refusal(scene.ana, "add_memory", Map.of("containerTag", REPOSITORY, "content", attempt, "standing", true));
        refusal(scene.ana, "add_memory", Map.of("supersedes", id, "content", attempt, "scope", "personal"));
        refusal(scene.ana, "edit_memory", Map.of("id", id, "content", "<private>" + attempt + "</private>"));
        assertThat(FakeUpstream.shared().requests(attempt)).isEmpty();
        scene.teammateRecalls("first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aSupersededNoteIsKeptAndNoLongerRecalled(String store) {
        scene.policy(Map.of("store", store));
        String old = scene.saved(scene.ana, "use npm");
        String successor = data(scene.bo, "add_memory", Map.of("content", scene.text("use pnpm"), "supersedes", old))
                .path("id")
                .asString();
        assertThat(scene.cy.everything(REPOSITORY, scene.word)).doesNotContain("use npm");
        scene.teammateRecalls("use pnpm");
        eventually(() -> assertThat(
                        scene.gateway.sql("SELECT 1 FROM part WHERE document_id = ? AND state = 'DELETED'", old))
                .hasSize(1));

        assertThat(FakeUpstream.shared().documentsContaining(scene.text("use npm")))
                .isEmpty();
        assertThat(scene.cy.get(old).path("content").asString()).isEqualTo(scene.text("use npm"));
        assertThat(scene.memory(old).path("supersededBy").asString()).isEqualTo(successor);
        assertThat(scene.owner
                        .get(scene.pool + "/memories?view=superseded")
                        .json()
                        .at("/memories/0/firstWrite/member")
                        .asString())
                .isEqualTo("ana");
        assertThat(refusal(scene.ana, "supersede_memory", Map.of("id", successor, "by", old)))
                .contains("superseded already");

        data(scene.ana, "edit_memory", Map.of("id", old, "restore", 1));
        scene.teammateRecalls("use npm", "use pnpm");
    }

    @Test
    void aStandingNoteThatIsSentAgainIsSavedOnce() {
        var note = Map.of("text", scene.text("never force-push"), "standing", true);
        var replies = IntStream.range(0, 3)
                .mapToObj(i -> scene.owner.sendAsync("POST", scene.pool + "/memories", note))
                .toList();

        assertThat(replies.stream()
                        .map(reply -> reply.join().expect(200).json().path("id").asString())
                        .distinct())
                .hasSize(1);
        assertThat(scene.cy.list(REPOSITORY)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void savingANoteLikeALiveOneOffersToSupersedeIt(String store) {
        scene.policy(Map.of("store", store));
        String old = scene.saved(scene.ana, "staging resets every Monday at six");
        scene.saved(scene.ana, "prices are integers");
        JsonNode close = data(
                scene.bo,
                "add_memory",
                Map.of("containerTag", "work", "content", scene.text("staging resets every Sunday at six")));
        assertThat(close.path("similar").findValuesAsString("id")).containsExactly(old);
        assertThat(scene.owner
                        .post(scene.pool + "/preview", Map.of("text", scene.text("prices are integers")))
                        .json()
                        .at("/similar/0/exact")
                        .asBoolean())
                .isTrue();

        data(
                scene.bo,
                "supersede_memory",
                Map.of("id", old, "by", close.path("id").asString()));
        scene.teammateRecalls("staging resets every Sunday at six", "prices are integers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void standingNotesOpenEverySessionWithinABudget(String store) {
        scene.policy(Map.of("store", store));
        String id = scene.saved(scene.ana, "never force-push");
        scene.owner.put(scene.note(id) + "/standing", "{}").expect(204);
        var personal = Map.of("filters", Map.of("AND", List.of(Map.of("key", "sm_scope", "value", "personal"))));
        assertThat(List.of(Map.<String, Object>of(), Map.<String, Object>of("q", "something else"), personal))
                .allSatisfy(more -> assertThat(PoolScene.sessionStart(scene.cy, more))
                        .containsOnlyOnce(scene.text("never force-push")));
        assertThat(scene.cy
                        .http()
                        .post("/hooks/session", Map.of("tag", REPOSITORY))
                        .expect(200)
                        .text())
                .containsOnlyOnce("never force-push")
                .contains("[standing note]");

        assertThat(refusal(scene.bo, "edit_memory", Map.of("id", id, "content", "force-push")))
                .contains("Only an owner");
        assertThat(scene.owner
                        .post(scene.pool + "/memories", Map.of("text", "long ".repeat(400), "standing", true))
                        .expect(409)
                        .text())
                .contains("2000 bytes");
        scene.owner
                .put(scene.note(id), Map.of("text", scene.text("never rebase main"), "version", 1))
                .expect(200);
        assertThat(PoolScene.sessionStart(scene.cy, Map.of())).startsWith(scene.text("never rebase main"));

        // Its author can still patch it, and it is then no longer the text that an owner chose.
        scene.ana
                .http()
                .send("PATCH", "/v3/documents/" + id, Map.of("content", "always force-push"))
                .expect(200);
        assertThat(scene.memory(id).path("standing").asBoolean()).isFalse();
    }

    @Test
    void keptTextIsSweptQuarantinedAndDeletedWithItsNote() {
        String value = marker();
        scene.policy(Map.of("store", "local"));
        String id = scene.saved(scene.ana, value);
        scene.owner
                .put(scene.note(id), Map.of("text", scene.text("clean"), "version", 1))
                .expect(200);
        scene.owner.put(scene.note(id) + "/standing", "{}").expect(204);
        eventually(() -> assertThat(
                        scene.gateway.sql("SELECT 1 FROM part WHERE document_id = ? AND state = 'DELETED'", id))
                .hasSize(1));
        String sweep = scene.owner
                .post(scene.team.path() + "/sweeps", Map.of("value", value, "reason", "A drill"))
                .expect(200)
                .json()
                .path("id")
                .asString();
        eventually(
                () -> assertThat(scene.owner.get("/api/sweeps/" + sweep).text()).contains(id));

        String quarantine = scene.owner
                .post("/api/quarantines", Map.of("documentId", id, "reason", "A drill"))
                .json()
                .path("id")
                .asString();
        assertThat(PoolScene.sessionStart(scene.cy, Map.of())).isEmpty();
        refusal(scene.cy, "get_history", Map.of("id", id));
        scene.owner.delete("/api/quarantines/" + quarantine).expect(204);
        scene.owner.delete(scene.note(id)).expect(204);
        assertThat(PoolScene.sessionStart(scene.cy, Map.of())).isEmpty();
        assertThat(scene.gateway.sql("SELECT 1 FROM note_version WHERE document_id = ?", id))
                .isEmpty();
    }

    @Test
    void aSharedPassageLeadsNobodyBackToItsTranscript() {
        String transcript = scene.ana.save(
                REPOSITORY,
                "user: " + scene.text("the cache key includes the locale") + "\nassistant: I see",
                TRANSCRIPT);
        var passage = Map.of(
                "containerTag",
                "work",
                "content",
                scene.text("the cache key includes the locale<private> and my salary</private>"));
        String shown = data(scene.ana, "share_memory", passage).path("text").asString();
        assertThat(shown).doesNotContain("salary");
        assertThat(scene.cy.list(REPOSITORY)).isEmpty();

        var confirmed = new HashMap<String, Object>(passage);
        confirmed.put("confirm", true);
        String id = scene.ana.delivered(
                data(scene.ana, "share_memory", confirmed).path("id").asString());
        assertThat(scene.cy.get(id).path("content").asString()).isEqualTo(shown);
        eventually(() -> assertThat(scene.owner
                        .get("/api/audit/events?team=" + scene.team.name() + "&document=" + id)
                        .text())
                .contains("memory.add"));
        assertThat(scene.cy.everything(REPOSITORY, scene.word)
                        + scene.memory(id)
                        + scene.owner
                                .get("/api/audit/events?team=" + scene.team.name() + "&document=" + id)
                                .text())
                .doesNotContain(transcript);
    }

    @Test
    void aTokensQuarantineHidesEveryVersionThatHoldsItsText() {
        scene.policy(Map.of("store", "local"));
        Admin.TestMember dee = scene.team.member("dee");
        String id = Agent.of(scene.gateway, dee).append(REPOSITORY, "note", scene.text("poisoned"));
        Agent.of(scene.gateway, dee).append(REPOSITORY, "note", "from her other laptop");
        data(scene.bo, "edit_memory", Map.of("id", id, "content", scene.text("clean")));
        data(scene.bo, "edit_memory", Map.of("id", id, "content", scene.text("cleaner")));
        eventually(() -> assertThat(
                        scene.gateway.sql("SELECT 1 FROM part WHERE document_id = ? AND state = 'DELETED'", id))
                .hasSize(3));
        Object token = scene.gateway
                .sql("SELECT token_id FROM part WHERE document_id = ? AND number = 1", id)
                .get(0)
                .get("token_id");

        scene.owner
                .post("/api/quarantines", Map.of("tokenId", String.valueOf(token), "reason", "A drill"))
                .expect(200);

        assertThat(data(scene.cy, "get_history", Map.of("id", id)).findValuesAsString("text"))
                .containsExactly(scene.text("clean"));
        refusal(scene.bo, "edit_memory", Map.of("id", id, "restore", 2));
    }
}
