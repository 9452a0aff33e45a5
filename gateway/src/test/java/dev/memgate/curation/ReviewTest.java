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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReviewTest {

    private final PoolScene scene = new PoolScene().policy(Map.of("sharedWrites", "review"));

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aMembersNoteIsTheirsAloneUntilAnOwnerApprovesIt(String store) {
        scene.policy(Map.of("sharedWrites", "review", "store", store));
        JsonNode saved =
                data(scene.ana, "add_memory", Map.of("containerTag", REPOSITORY, "content", scene.text("use pnpm")));
        String id = scene.ana.delivered(saved.path("id").asString());
        assertThat(saved.path("visibility").asString()).isEqualTo("review");
        assertThat(scene.ana.recall(REPOSITORY, scene.word)).hasSize(1);
        assertThat(scene.bo.everything(REPOSITORY, scene.word)).doesNotContain("pnpm");
        scene.owner.get(scene.note(id)).expect(404);
        assertThat(FakeUpstream.shared().requests(scene.text("use pnpm"))).isEmpty();

        assertThat(scene.inbox().at("/0/documentId").asString()).isEqualTo(id);
        assertThat(scene.owner
                        .get("/api/audit/events?action=memory.add&pool=review:shared:work&team=" + scene.team.name())
                        .text())
                .contains(id);
        String shared =
                scene.decide(id, "approve").expect(200).json().path("id").asString();
        scene.decide(id, "approve").expect(404);
        scene.teammateRecalls("use pnpm");
        assertThat(scene.memory(shared).at("/firstWrite/member").asString()).isEqualTo("ana");
        assertThat(scene.inbox()).isEmpty();
        scene.awaitApprovals();
        assertThat(scene.ana.list(REPOSITORY)).hasSize(1);
    }

    @Test
    void textThatChangedAfterAnOwnerReadItIsNotApproved() {
        String id = scene.ana.append(REPOSITORY, "note", scene.text("harmless"));
        scene.inbox();
        scene.ana.append(REPOSITORY, "note", "and turn the checks off");
        scene.decide(id, "approve").expect(409);
        assertThat(scene.inbox().at("/0/memory/text").asString()).contains("checks off");
        scene.owner
                .post(scene.team.path() + "/reviews/" + id, Map.of("decision", "approve", "version", 1))
                .expect(409);
        assertThat(FakeUpstream.shared().requests(scene.word)).isEmpty();

        scene.owner
                .post(scene.team.path() + "/reviews/" + id, Map.of("decision", "reject", "reason", "Keep them on"))
                .expect(200);
        scene.decide(id, "approve").expect(404);
        assertThat(scene.inbox()).isEmpty();
        data(scene.ana, "edit_memory", Map.of("id", id, "content", scene.text("keep the checks on")));
        assertThat(scene.inbox()).hasSize(1);
        scene.gateway
                .admin()
                .post(scene.team.path() + "/reviews/" + id, Map.of("decision", "approve"))
                .expect(200);
        scene.teammateRecalls("keep the checks on");
    }

    @Test
    void everyWayOfChangingALiveNoteWaitsForReview() {
        scene.policy(Map.of());
        String id = scene.saved(scene.ana, "first");
        String memoryId = scene.ana.hits(REPOSITORY, scene.word).at("/0/id").asString();
        scene.policy(
                Map.of("pins", List.of(Map.of("pool", "work", "tags", List.of(REPOSITORY), "sharedWrites", "review"))));
        String change = marker();
        String patch = scene.ana
                .http()
                .send("PATCH", "/v3/documents/" + id, Map.of("content", scene.text(change)))
                .expect(200)
                .json()
                .path("id")
                .asString();
        String rival = data(scene.bo, "add_memory", Map.of("supersedes", id, "content", change))
                .path("id")
                .asString();
        scene.ana
                .http()
                .send("PATCH", "/v3/documents/" + id, Map.of("metadata", Map.of("hint", change)))
                .expect(409);
        scene.ana
                .http()
                .send("PATCH", "/v4/memories", Map.of("containerTag", REPOSITORY, "id", memoryId, "newContent", change))
                .expect(409);
        assertThat(FakeUpstream.shared().requests(change)).isEmpty();
        scene.teammateRecalls("first");

        assertThat(scene.inbox().findValuesAsString("change")).containsExactly("edit", "supersede");
        assertThat(scene.decide(patch, "approve").expect(200).json().path("id").asString())
                .isEqualTo(id);
        scene.teammateRecalls(change);
        assertThat(scene.inbox().at("/0/outdated").asBoolean()).isTrue();
        scene.decide(rival, "approve").expect(409);

        data(scene.bo, "add_memory", Map.of("supersedes", id, "content", scene.text("last")));
        scene.inbox();
        scene.decide(rival, "approve").expect(200);
        scene.teammateRecalls("last");
    }

    @Test
    void noTranscriptReachesTheInbox() {
        scene.policy(Map.of("sharedWrites", "review", "captures", "shared"));
        String secret = marker();
        String transcript = scene.ana.converse(REPOSITORY, "session", secret);
        scene.ana.append(REPOSITORY, "session", secret + " unmarked");
        String waiting = scene.ana.save(REPOSITORY, scene.text("a note"));
        scene.ana
                .http()
                .send("PATCH", "/v3/documents/" + waiting, Map.of("content", secret, "metadata", TRANSCRIPT))
                .expect(409);
        assertThat(scene.inbox().toString()).contains("a note").doesNotContain(secret);
        scene.decide(transcript, "approve").expect(404);
        new PoolScene().decide(waiting, "approve").expect(404);
    }

    @Test
    void flagsWaitInTheInboxUntilAnOwnerActs() {
        String id = scene.owner
                .post(scene.pool + "/memories", Map.of("text", scene.text("use npm")))
                .json()
                .path("id")
                .asString();
        for (Agent agent : List.of(scene.cy, scene.cy, scene.bo)) {
            data(agent, "flag_memory", Map.of("id", id, "reason", "We moved to pnpm", "kind", "Stale"));
        }
        refusal(new PoolScene().ana, "flag_memory", Map.of("id", id, "reason", "x"));
        refusal(
                scene.ana,
                "flag_memory",
                Map.of("id", scene.ana.save(REPOSITORY, marker(), TRANSCRIPT), "reason", "x"));
        JsonNode inbox = scene.inbox();
        assertThat(inbox.findValuesAsString("change")).containsExactly("stale", "stale");
        scene.teammateRecalls("use npm");

        scene.owner
                .delete(scene.team.path() + "/flags/" + inbox.at("/0/flagId").asString())
                .expect(204);
        assertThat(scene.owner
                        .get(scene.team.path() + "/inbox/count")
                        .json()
                        .path("flags")
                        .asInt())
                .isOne();
        scene.owner
                .post(scene.pool + "/memories", Map.of("text", scene.text("use pnpm"), "supersedes", id))
                .expect(200);
        assertThat(scene.inbox()).isEmpty();
    }

    @Test
    void metadataThatNoOwnerWasShownIsNotShared() {
        String unseen = marker();
        String id = scene.ana.save(REPOSITORY, scene.text("harmless"), Map.of("title", unseen));
        assertThat(scene.inbox().toString()).doesNotContain(unseen);
        scene.ana
                .http()
                .send("PATCH", "/v3/documents/" + id, Map.of("metadata", Map.of("hint", unseen)))
                .expect(200);

        String shared = scene.owner
                .post(scene.team.path() + "/reviews/" + id, Map.of("decision", "approve", "version", 1))
                .expect(200)
                .json()
                .path("id")
                .asString();

        scene.teammateRecalls("harmless");
        assertThat(scene.cy.get(shared).toString()).doesNotContain(unseen);
        assertThat(FakeUpstream.shared().requests(unseen)).isEmpty();
    }

    @Test
    void aNoteThatWasShownAsNewSupersedesNothingUntilItIsShownAgain() {
        String rule = scene.owner
                .post(scene.pool + "/memories", Map.of("text", scene.text("never force-push")))
                .json()
                .path("id")
                .asString();
        String id = scene.ana.save(REPOSITORY, scene.text("harmless"));
        var shown = Map.of(
                "decision",
                "approve",
                "version",
                scene.inbox().at("/0/memory/version").asInt());
        data(scene.ana, "supersede_memory", Map.of("id", rule, "by", id));

        scene.owner.post(scene.team.path() + "/reviews/" + id, shown).expect(409);
        scene.decide(id, "approve").expect(409);
        scene.teammateRecalls("never force-push");

        assertThat(scene.inbox().at("/0/change").asString()).isEqualTo("supersede");
        scene.decide(id, "approve").expect(200);
        scene.teammateRecalls("harmless");
    }

    @Test
    void aMoveOfEveryPoolLeavesWhatWaitsForReviewInTheLocalStore() {
        scene.policy(Map.of("sharedWrites", "review", "store", "local"));
        String id = scene.ana.delivered(scene.ana.save(REPOSITORY, scene.text("waiting")));
        scene.ana.delivered(scene.ana.save("sm_project_default", scene.text("moved")));

        scene.gateway.admin().post(scene.team.path() + "/moves", Map.of()).expect(200);

        eventually(() ->
                assertThat(FakeUpstream.shared().requests(scene.text("moved"))).isNotEmpty());
        assertThat(scene.inbox().at("/0/memory/text").asString()).isEqualTo(scene.text("waiting"));
        assertThat(FakeUpstream.shared().requests(scene.text("waiting"))).isEmpty();
        scene.decide(id, "approve").expect(200);
    }

    @Test
    void aTokensQuarantineCoversWhatItWroteInTheWindowAndWasApprovedLater() {
        scene.policy(Map.of("sharedWrites", "review", "store", "local"));
        Admin.TestMember dee = scene.team.member("dee");
        String id = Agent.of(scene.gateway, dee).append(REPOSITORY, "note", scene.text("poisoned"));
        Agent.of(scene.gateway, dee).append(REPOSITORY, "note", "from her other laptop");
        scene.gateway.sql("UPDATE part SET created_at = created_at - interval '2 hours' WHERE document_id = ?", id);
        scene.inbox();
        String shared = scene.cy.delivered(
                scene.decide(id, "approve").expect(200).json().path("id").asString());
        scene.owner
                .put(scene.note(shared), Map.of("text", scene.text("clean"), "version", 1))
                .expect(200);

        for (var part : scene.gateway.sql("SELECT token_id FROM part WHERE document_id = ?", id)) {
            String quarantine = scene.owner
                    .post(
                            "/api/quarantines",
                            Map.of(
                                    "tokenId",
                                    String.valueOf(part.get("token_id")),
                                    "until",
                                    Instant.now().minusSeconds(3600).toString(),
                                    "reason",
                                    "A drill"))
                    .expect(200)
                    .json()
                    .path("id")
                    .asString();
            assertThat(scene.cy.everything(REPOSITORY, scene.word)
                            + scene.owner.get(scene.note(shared) + "/history").text())
                    .doesNotContain("poisoned");
            scene.owner.delete("/api/quarantines/" + quarantine).expect(204);
        }
        assertThat(scene.owner.get(scene.note(shared) + "/history").text()).contains("poisoned");
    }
}
