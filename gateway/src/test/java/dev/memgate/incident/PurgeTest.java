package dev.memgate.incident;

import static dev.memgate.incident.Scene.TAG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PurgeTest {

    private final Scene scene = new Scene("default");
    private final FakeUpstream upstream = FakeUpstream.shared();

    @Test
    void aStoreThatOnlySaysItDeletedIsFoundOutAndASecondPurgeFinishesTheJob() {
        scene.note(scene.ana, "sound");
        String note = scene.note(scene.mallory, "poison");
        String report;
        try (var lie = upstream.inject(Fault.reply(200, "{\"count\": 1, \"errors\": []}")
                .on(request -> request.method().equals("DELETE") && request.contains(note)))) {
            report = scene.purge(note);
            awaitState(report, "still_held");
        }
        assertThat(scene.get(report).at("/documents/0/held").toString())
                .isEqualTo("{\"parts\":1,\"chunks\":1,\"memories\":1}");
        assertThat(scene.get(report).path("verified").asInt()).isZero();
        // Past the time for which any deleted text is hidden.
        Gateway.shared().sql("UPDATE part SET removed_at = now() - interval '1 hour' WHERE document_id = ?", note);
        Gateway.shared().bean(ChangeFeed.class).announce(ChangeTopic.REMOVALS).block();
        assertThat(scene.seenBy(scene.bo)).contains("sound").doesNotContain("poison");

        scene.purge(note);

        awaitState(report, "verified");
        assertThat(upstream.documentsContaining(scene.word)).hasSize(1);
        assertThat(scene.seenBy(scene.bo)).doesNotContain("poison");
    }

    @Test
    void whileTheStoreIsDownTheDocumentIsHiddenAndNothingIsCalledVerified() {
        String note = scene.note(scene.mallory, "poison");
        String report;
        try (var outage = upstream.inject(
                Fault.status(503).on(request -> request.method().equals("DELETE") && request.contains(note)))) {
            report = scene.purge(note);
            Agent.eventually(() -> assertThat(upstream.requests(note))
                    .anyMatch(request -> request.method().equals("DELETE")));

            assertThat(scene.get(report).at("/documents/0/state").asString()).isEqualTo("deleting");
            assertThat(scene.seenBy(scene.bo)).doesNotContain("poison");
        }
        awaitState(report, "verified");
    }

    @Test
    void aRefusedDeleteIsFoundByASweepNamedInTheReportAndRepeatedByASecondPurge() {
        String note = scene.note(scene.mallory, "poison");
        String report;
        try (var refusal = upstream.inject(
                Fault.status(400).on(request -> request.method().equals("DELETE") && request.contains(note)))) {
            report = scene.purge(note);
            awaitState(report, "refused");
        }
        assertThat(scene.get(report).at("/documents/0/error").asString()).contains("refused", "400");
        assertThat(Scene.texts(scene.sweep(scene.word, false).path("found"))).containsExactly(note);

        scene.purge(note);

        awaitState(report, "verified");
        assertThat(scene.sweep(scene.word, false).path("found")).isEmpty();
        assertThat(scene.get(scene.team.path() + "/dead-letters").path("deadLetters"))
                .isEmpty();
    }

    @Test
    void aDiscardedWriteThatNeverReachedTheStoreIsNotListedAsUnread() {
        String letters = scene.team.path() + "/dead-letters";
        try (var refusal = upstream.inject(Fault.status(400).containing(scene.word))) {
            scene.mallory.save(TAG, scene.word + " refused");
            Agent.eventually(
                    () -> assertThat(scene.get(letters).path("deadLetters")).hasSize(1));
        }
        scene.api
                .delete(letters + "/"
                        + scene.get(letters).at("/deadLetters/0/id").asString())
                .expect(204);

        JsonNode sweep = scene.sweep(scene.word, false);

        assertThat(sweep.path("found")).isEmpty();
        assertThat(sweep.path("unread")).isEmpty();
    }

    @Test
    void oneDocumentOfAnotherTeamStopsTheWholePurge() {
        String own = scene.note(scene.mallory, "poison");
        var other = new Scene("local");
        String foreign = other.note(other.ana, "sound");

        scene.api
                .post("/api/purges", Map.of("documentIds", List.of(own, foreign), "reason", "Leaked"))
                .expect(404);

        assertThat(scene.bo.recall(TAG, scene.word)).hasSize(1);
        assertThat(other.bo.recall(TAG, other.word)).hasSize(1);
        assertThat(upstream.requests(own)).noneMatch(request -> request.method().equals("DELETE"));
    }

    private void awaitState(String report, String state) {
        Agent.eventually(
                () -> assertThat(scene.get(report).at("/documents/0/state").asString())
                        .isEqualTo(state));
    }
}
