package dev.memgate.curation;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static dev.memgate.testing.McpCalls.data;
import static dev.memgate.testing.McpCalls.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubscriptionTest {

    private final PoolScene publisher = new PoolScene().policy(Map.of());
    private final PoolScene subscriber = new PoolScene();
    private final String name = publisher.team.name() + "/work";

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aPublishedPoolJoinsProjectRecallLabelledAndReadOnly(String store) {
        publisher.policy(Map.of("store", store));
        String id = publisher.saved(publisher.ana, "standard");
        publisher.ana.delivered(publisher.ana.save(REPOSITORY, publisher.text("in confidence"), TRANSCRIPT));
        subscriber
                .owner
                .put(subscriber.team.path(), Map.of("policy", Map.of("subscribe", List.of(name))))
                .expect(200);
        assertThat(recalled()).isEmpty();
        assertThat(FakeUpstream.shared().requests(publisher.word)).noneMatch(FakeUpstream.Request::isRecall);

        publisher.policy(Map.of("store", store, "publish", List.of("Work")));
        assertThat(recalled()).containsExactly("[" + name + "] " + publisher.text("standard"));
        assertThat(subscriber.bo.everything(REPOSITORY, publisher.word)).doesNotContain("in confidence");
        assertThat(subscriber.bo.recall("sm_project_default", publisher.word)).isEmpty();

        String attempt = marker();
        assertThat(refusal(subscriber.bo, "edit_memory", Map.of("id", id, "content", attempt)))
                .contains("another team's");
        subscriber.owner.delete(subscriber.note(id)).expect(403);
        subscriber
                .bo
                .http()
                .send("PATCH", "/v3/documents/" + id, Map.of("content", attempt))
                .expect(403);
        assertThat(FakeUpstream.shared().requests(attempt)).isEmpty();
        data(subscriber.bo, "flag_memory", Map.of("id", id, "reason", "Out of date"));
        assertThat(publisher.inbox()).hasSize(1);

        assertThat(publisher.owner.get("/api/documents/" + id + "/exposure").text())
                .contains("\"bo\"");
        String quarantine = publisher
                .owner
                .post("/api/quarantines", Map.of("documentId", id, "reason", "A drill"))
                .json()
                .path("id")
                .asString();
        assertThat(recalled()).isEmpty();
        publisher.owner.delete("/api/quarantines/" + quarantine).expect(204);
        publisher.policy(Map.of("store", store));
        assertThat(recalled()).isEmpty();
        subscriber.bo.http().get("/v3/documents/" + id).expect(404);
    }

    @Test
    void itCostsOneUpstreamCallAndNoneWhenCached() {
        publisher
                .owner
                .post(publisher.pool + "/memories", Map.of("text", publisher.text("standard"), "standing", true))
                .expect(200);
        eventually(() -> assertThat(publisher.gateway.sql(
                        "SELECT 1 FROM part p JOIN side s ON s.id = side_id WHERE team_id = ? AND state = 'PROCESSED'",
                        publisher.team.id()))
                .hasSize(1));
        subscriber.team.policy(Map.of("subscribe", List.of(name)));
        for (Agent agent : List.of(subscriber.ana, subscriber.bo)) {
            assertThat(PoolScene.sessionStart(agent, Map.of("q", "anything")))
                    .containsExactly("[" + name + "] " + publisher.text("standard"));
        }
        assertThat(FakeUpstream.shared().requests(publisher.team.name() + ":"))
                .filteredOn(FakeUpstream.Request::isRecall)
                .hasSize(1);
    }

    /** Every team of the gateway recalls it, so it is on the local store, and withdrawn before any other test runs. */
    @Test
    void aCompanyPoolReachesTeamsThatAreMadeLater() {
        publisher.policy(Map.of("store", "local"));
        publisher.saved(publisher.ana, "standard");
        try {
            publisher.gateway.admin().put(publisher.pool + "/company", "{}").expect(204);
            assertThat(new PoolScene().cy.recall(REPOSITORY, publisher.word)).hasSize(1);
            assertThat(publisher.cy.recall(REPOSITORY, publisher.word)).containsExactly(publisher.text("standard"));
        } finally {
            publisher.gateway.admin().delete(publisher.pool + "/company").expect(204);
        }
        assertThat(recalled()).isEmpty();
    }

    @Test
    void aMistypedNameIsListedAsOneThatNothingWasWrittenTo() {
        publisher.saved(publisher.ana, "standard");
        subscriber.team.policy(Map.of("subscribe", List.of(name, name + "s", "no-such-team/work")));

        assertThat(subscriber
                        .owner
                        .get(subscriber.team.path() + "/subscriptions")
                        .json()
                        .path("subscriptions"))
                .filteredOn(one -> one.path("unwritten").asBoolean())
                .map(one -> one.path("name").asString())
                .containsExactlyInAnyOrder(name + "s", "no-such-team/work");
    }

    @Test
    void aTeamOnTheLocalStoreSendsNoPromptToAnUpstream() {
        publisher.policy(Map.of("publish", List.of("work")));
        publisher.saved(publisher.ana, "standard");
        subscriber.team.policy(Map.of("store", "local", "subscribe", List.of(name)));
        String prompt = marker();

        assertThat(subscriber.bo.recall(REPOSITORY, publisher.word + " " + prompt))
                .isEmpty();

        assertThat(FakeUpstream.shared().requests(prompt)).isEmpty();
        assertThat(subscriber
                        .owner
                        .get(subscriber.team.path() + "/subscriptions")
                        .json()
                        .findValuesAsString("agreed"))
                .containsExactly("false");
    }

    @Test
    void transcriptsThatATeamSharesGoToNoOtherTeam() {
        publisher.policy(Map.of("publish", List.of("work"), "captures", "shared"));
        String id = publisher.ana.delivered(publisher.ana.save(REPOSITORY, publisher.text("among us"), TRANSCRIPT));
        subscriber.team.policy(Map.of("subscribe", List.of(name)));
        String prompt = marker();

        for (String captures : List.of("shared", "private")) {
            publisher.policy(Map.of("publish", List.of("work"), "captures", captures));
            assertThat(subscriber.bo.recall(REPOSITORY, publisher.word + " " + prompt))
                    .isEmpty();
            subscriber.bo.http().get("/v3/documents/" + id).expect(404);
        }
        assertThat(FakeUpstream.shared().requests(prompt)).isEmpty();
    }

    private List<String> recalled() {
        return subscriber.bo.recall(REPOSITORY, publisher.word);
    }

    @Test
    void whatWasEditedOutOrSupersededIsNotPublished() {
        String edited = publisher.saved(publisher.ana, "standard, agreed after the breach");
        String superseded = publisher.saved(publisher.ana, "how the breach happened");
        data(publisher.bo, "edit_memory", Map.of("id", edited, "content", publisher.text("standard")));
        data(publisher.bo, "add_memory", Map.of("supersedes", superseded, "content", publisher.text("rotate keys")));
        publisher.policy(Map.of("publish", List.of("work")));
        subscriber.team.policy(Map.of("subscribe", List.of(name)));

        assertThat(subscriber.bo.get(edited).path("content").asString()).contains("standard");
        assertThat(subscriber.bo.http().get("/v3/documents/" + superseded).text())
                .doesNotContain("breach");
        assertThat(refusal(subscriber.bo, "get_history", Map.of("id", edited))).contains("another team's");
        subscriber.owner.get(subscriber.note(edited) + "/history").expect(403);
    }
}
