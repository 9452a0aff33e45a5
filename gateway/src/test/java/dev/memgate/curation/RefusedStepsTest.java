package dev.memgate.curation;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.McpCalls.data;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A step whose new text the upstream refuses leaves the earlier state whole. */
class RefusedStepsTest {
    private final PoolScene scene = new PoolScene().policy(Map.of());

    @ParameterizedTest
    @ValueSource(strings = {"new", "edit", "supersede"})
    void anApprovedNoteGoesBackToTheInboxAndCanBeApprovedAgain(String change) {
        String live = scene.saved(scene.bo, "sound");
        scene.policy(Map.of("sharedWrites", "review"));
        String text = scene.text("unwelcome");
        String id = (switch (change) {
                    case "new" -> data(scene.ana, "add_memory", Map.of("containerTag", REPOSITORY, "content", text));
                    case "edit" -> data(scene.ana, "edit_memory", Map.of("id", live, "content", text));
                    default -> data(scene.ana, "add_memory", Map.of("supersedes", live, "content", text));
                })
                .path("id")
                .asString();
        scene.inbox();

        try (var refusal = refusing("unwelcome")) {
            scene.decide(id, "approve").expect(200);
            eventually(
                    () -> assertThat(scene.inbox().at("/0/refusal").isString()).isTrue());
        }
        JsonNode back = scene.inbox().get(0);
        assertThat(back.at("/memory/text").asString()).isEqualTo(text);
        assertThat(back.path("change").asString()).isEqualTo(change);
        assertThat(scene.ana.get(id).path("content").asString()).isEqualTo(text);
        scene.teammateRecalls("sound");
        assertThat(scene.cy.list(REPOSITORY).findValuesAsString("content")).containsExactly(scene.text("sound"));
        assertThat(deadLetters())
                .as("a retry would share it behind the inbox's back")
                .isEmpty();

        scene.decide(id, "approve").expect(200);
        scene.teammateRecalls(change.equals("new") ? new String[] {"sound", "unwelcome"} : new String[] {"unwelcome"});
        scene.awaitApprovals();
        scene.ana.http().get("/v3/documents/" + id).expect(404);
    }

    @Test
    void whatIsAddedToANoteWhileItsApprovalIsUnderWayWaitsForReviewToo() {
        scene.policy(Map.of("sharedWrites", "review"));
        String id = scene.ana.append(REPOSITORY, "note", scene.text("first"));
        String shared;
        try (var slow = FakeUpstream.shared().inject(Fault.staysProcessing().containing(scene.word))) {
            shared = scene.decide(id, "approve").expect(200).json().path("id").asString();
            scene.ana.append(REPOSITORY, "note", "second");
            assertThat(scene.inbox()).isEmpty();
        }
        scene.awaitApprovals();

        assertThat(scene.inbox().at("/0/memory/text").asString()).contains("second");
        assertThat(scene.cy.get(shared).path("content").asString()).isEqualTo(scene.text("first"));
        scene.decide(id, "approve").expect(200);
        assertThat(scene.cy.get(shared).path("content").asString())
                .containsOnlyOnce("first")
                .contains("second");
    }

    @Test
    void aNoteStaysAsItWasAndStanding() {
        String id = scene.saved(scene.ana, "sound");
        scene.owner.put(scene.note(id) + "/standing", "{}").expect(204);

        try (var refusal = refusing("unwelcome")) {
            scene.owner
                    .put(scene.note(id), Map.of("text", scene.text("unwelcome"), "version", 1))
                    .expect(200);
            awaitDeadLetters(1);
            scene.owner
                    .post(scene.pool + "/memories", Map.of("text", scene.text("unwelcome too"), "supersedes", id))
                    .expect(200);
            eventually(() ->
                    assertThat(scene.memory(id).path("supersededBy").isNull()).isTrue());
        }
        scene.teammateRecalls("sound");
        eventually(() -> assertThat(PoolScene.sessionStart(scene.cy, Map.of())).containsExactly(scene.text("sound")));
        assertThat(scene.memory(id).path("standing").asBoolean()).isTrue();

        String other = scene.saved(scene.ana, "outdated");
        data(scene.ana, "supersede_memory", Map.of("id", other, "by", id));
        eventually(
                () -> assertThat(scene.gateway.sql("SELECT FROM note_version WHERE document_id = ? AND retired", other))
                        .as("a note whose edit was refused can still supersede another")
                        .hasSize(1));
    }

    @Test
    void aRestoreKeepsThePresentTextAndTheHistory() {
        String id = scene.saved(scene.ana, "earlier");
        data(scene.bo, "edit_memory", Map.of("id", id, "content", scene.text("present")));
        scene.teammateRecalls("present");

        try (var refusal = refusing("earlier")) {
            data(scene.bo, "edit_memory", Map.of("id", id, "restore", 1));
            awaitDeadLetters(1);
        }
        scene.teammateRecalls("present");
        assertThat(scene.memory(id).path("text").asString()).isEqualTo(scene.text("present"));
        assertThat(data(scene.cy, "get_history", Map.of("id", id)).findValuesAsString("text"))
                .containsExactly(scene.text("earlier"));
    }

    @Test
    void aSharedPassageLeavesItsTranscript() {
        String transcript =
                scene.ana.delivered(scene.ana.save(REPOSITORY, "user: " + scene.text("passage"), TRANSCRIPT));

        try (var refusal = refusing("passage")) {
            data(
                    scene.ana,
                    "share_memory",
                    Map.of("containerTag", "work", "content", scene.text("passage"), "confirm", true));
            awaitDeadLetters(1);
        }
        scene.teammateRecalls();
        assertThat(scene.ana.get(transcript).path("content").asString()).contains("passage");
    }

    @Test
    void aCorrectedLineOfAnImportKeepsTheEarlierOne() {
        importLine("earlier");
        scene.teammateRecalls("earlier");

        try (var refusal = refusing("corrected")) {
            importLine("corrected");
            awaitDeadLetters(1);
        }
        scene.teammateRecalls("earlier");
        assertThat(scene.cy.list(REPOSITORY).findValuesAsString("content")).containsExactly(scene.text("earlier"));
    }

    @Test
    void aForgottenLineStaysForgottenWhenItsDeadLetterIsRetried() {
        String line =
                Json.MAPPER.writeValueAsString(Map.of("id", "a", "text", scene.text("withdrawn"), "forgotten", true));
        try (var refusal = refusing("withdrawn")) {
            scene.owner
                    .post(scene.team.path() + "/import?tag=" + REPOSITORY, line)
                    .expect(200);
            awaitDeadLetters(1);
            assertThat(scene.gateway
                            .bean(NoteVersions.class)
                            .decided(1000)
                            .collectList()
                            .block())
                    .noneMatch(decided -> !scene.gateway
                            .sql(
                                    "SELECT 1 FROM document WHERE id = ? AND team_id = ?",
                                    decided.documentId(),
                                    scene.team.id())
                            .isEmpty());
        }

        scene.owner
                .post(
                        scene.team.path() + "/dead-letters/"
                                + deadLetters().at("/0/id").asString() + "/retry",
                        null)
                .expect(204);

        eventually(() -> assertThat(scene.gateway.sql(
                        "SELECT 1 FROM note_version v JOIN document d ON d.id = v.document_id WHERE team_id = ? AND retired",
                        scene.team.id()))
                .hasSize(1));
        scene.teammateRecalls();
    }

    @Test
    void aNoteEditedWhileItsApprovalIsUnderWayIsSharedOnce() {
        scene.policy(Map.of("sharedWrites", "review"));
        String id = scene.saved(scene.ana, "first");
        try (var slow = FakeUpstream.shared().inject(Fault.staysProcessing().containing(scene.word))) {
            scene.decide(id, "approve").expect(200);
            data(scene.ana, "edit_memory", Map.of("id", id, "content", scene.text("second")));
        }
        scene.awaitApprovals();

        assertThat(scene.inbox().at("/0/change").asString()).isEqualTo("edit");
        scene.decide(id, "approve").expect(200);
        scene.teammateRecalls("second");
    }

    private void importLine(String rest) {
        String line = Json.MAPPER.writeValueAsString(Map.of("id", "a", "text", scene.text(rest)));
        scene.owner.post(scene.team.path() + "/import?tag=" + REPOSITORY, line).expect(200);
    }

    private Fault refusing(String rest) {
        return FakeUpstream.shared().inject(Fault.refusesDocument().containing(scene.text(rest)));
    }

    private JsonNode deadLetters() {
        return scene.owner
                .get(scene.team.path() + "/dead-letters")
                .expect(200)
                .json()
                .path("deadLetters");
    }

    private void awaitDeadLetters(int count) {
        eventually(() -> assertThat(deadLetters()).hasSize(count));
    }
}
