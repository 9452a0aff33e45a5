package dev.memgate.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("long")
class MoveTest {

    private static final String TAG = Agent.REPOSITORY;

    private static FakeUpstream upstream;
    private static Gateway gateway;

    private final Admin.TestTeam team = Admin.of(gateway).team("{\"store\": \"local\"}");
    private final String word = Agent.marker();

    @BeforeAll
    static void start() {
        upstream = FakeUpstream.start();
        gateway = Gateway.start(Map.of(
                "MEMGATE_UPSTREAM_URL",
                upstream.url(),
                "MEMGATE_UPSTREAM_KEY",
                FakeUpstream.KEY,
                "MEMGATE_OUTBOX_LONGEST_BACKOFF",
                "300ms",
                "MEMGATE_OUTBOX_FIRST_CHECK",
                "200ms"));
    }

    @AfterAll
    static void stop() {
        gateway.close();
        upstream.close();
    }

    @Test
    void whatALegalHoldPreservesMovesTooAndStaysHidden() {
        Agent ana = Agent.of(gateway, team.member("ana"));
        String deleted = ana.delivered(ana.save(TAG, "Deleted " + word));
        gateway.admin().put(team.path() + "/hold", Map.of("reason", "Case 12")).expect(200);
        ana.http().delete("/v3/documents/" + deleted).expect(204);
        assertThat(ana.everything(TAG, word)).doesNotContain("Deleted");

        gateway.admin()
                .post(team.path() + "/moves", Map.of("pool", "repository:" + TAG))
                .expect(200);
        Agent.eventually(() -> assertThat(upstream.documentsContaining(word)).hasSize(1));
        assertThat(ana.everything(TAG, word)).doesNotContain("Deleted");
        assertThat(gateway.admin().get("/api/documents/" + deleted + "/text").text())
                .contains("Deleted " + word);

        gateway.admin().delete(team.path() + "/hold").expect(204);
        Agent.eventually(() -> assertThat(upstream.documentsContaining(word)).isEmpty());
        Agent.eventually(() -> assertThat(held()).isEmpty());
    }

    @Test
    void aMoveSurvivesAnOutageAndARestartKeepsSidesApartAndRevivesNothing() {
        String anaToken = team.member("ana").token().secret();
        String bobToken = team.member("bob").token().secret();
        var ana = new Agent(gateway.client(anaToken));
        String note = ana.delivered(ana.save(TAG, "Shared " + word));
        ana.delivered(ana.save(TAG, "Private " + word, Agent.TRANSCRIPT));
        ana.delivered(ana.save("main", "Stays " + word));
        String doomed = ana.delivered(ana.save(TAG, "Doomed " + word));
        ana.delivered(ana.save(TAG, "Forgotten " + word));
        String memory = ana.hits(TAG, "Forgotten").path(0).path("id").asString();
        ana.http()
                .send("DELETE", "/v4/memories", Map.of("containerTag", TAG, "id", memory))
                .expect(200);

        try (var outage = upstream.inject(Fault.status(503).onWrites())) {
            gateway.admin()
                    .post(team.path() + "/moves", Map.of("pool", "repository:" + TAG))
                    .expect(200);
            ana.http().delete("/v3/documents/" + doomed).expect(204);
            Agent.eventually(
                    () -> assertThat(upstream.requests("Shared " + word)).isNotEmpty());
            ana.save(TAG, "Meanwhile " + word);
            Agent.eventually(
                    () -> assertThat(progress().path("remaining").asInt()).isEqualTo(2));
            assertThat(progress().path("parts").asInt()).isEqualTo(4);
            assertThat(progress().path("state").asString()).isEqualTo("moving");
            gateway.restart();
        }

        Agent.eventually(() -> assertThat(progress().path("state").asString()).isEqualTo("done"));
        var after = new Agent(gateway.client(anaToken));
        Agent.eventually(() -> assertThat(after.recall(TAG, word))
                .containsExactlyInAnyOrder("Shared " + word, "Private " + word, "Meanwhile " + word));
        assertThat(new Agent(gateway.client(bobToken)).everything(TAG, word))
                .contains("Shared " + word)
                .doesNotContain("Private");
        assertThat(after.get(note).path("content").asString()).isEqualTo("Shared " + word);
        assertThat(upstream.documentsContaining(word)).hasSize(3);
        assertThat(held()).containsExactly("Stays " + word);
        assertThat(upstream.refusals()).isEmpty();
        gateway.admin()
                .post(team.path() + "/moves", Map.of("pool", "repository:" + TAG))
                .expect(404);
    }

    @Test
    void theLocalCopyOfARefusedPartIsKeptUntilARetrySucceeds() {
        Agent ana = Agent.of(gateway, team.member("ana"));
        ana.delivered(ana.save("main", "Refused " + word));
        gateway.admin().post(team.path() + "/moves", Map.of("pool", " ")).expect(400);

        try (var refusal = upstream.inject(Fault.refusesDocument().containing(word))) {
            gateway.admin().post(team.path() + "/moves", "{}").expect(200);
            Agent.eventually(
                    () -> assertThat(progress().path("state").asString()).isEqualTo("failed"));
        }

        assertThat(held()).containsExactly("Refused " + word);
        String letter = gateway.admin()
                .get(team.path() + "/dead-letters")
                .json()
                .at("/deadLetters/0/id")
                .asString();
        gateway.admin()
                .post(team.path() + "/dead-letters/" + letter + "/retry", "{}")
                .expect(204);
        Agent.eventually(() -> assertThat(progress().path("state").asString()).isEqualTo("done"));
        assertThat(ana.recall("main", word)).containsExactly("Refused " + word);
    }

    private JsonNode progress() {
        return gateway.admin().get(team.path() + "/moves").expect(200).json().at("/moves/0");
    }

    private List<String> held() {
        return gateway.sql("SELECT content FROM local_chunk WHERE content LIKE ?", "%" + word).stream()
                .map(row -> String.valueOf(row.get("content")))
                .toList();
    }
}
