package dev.memgate.outbox;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What becomes of captures and deletes while the upstream misbehaves. */
class DeliveryTest {

    private static FakeUpstream upstream;
    private static Gateway gateway;

    private final Admin.TestTeam team = Admin.of(gateway).team(Map.of("limits", Map.of("recallBurst", 10_000)));
    private final Agent ana = Agent.of(gateway, team.member("ana"));
    private final String word = marker();

    @BeforeAll
    static void start() {
        upstream = FakeUpstream.start();
        gateway = Gateway.start(Map.of(
                "MEMGATE_UPSTREAM_URL", upstream.url(),
                "MEMGATE_UPSTREAM_KEY", FakeUpstream.KEY,
                "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE", "1000000",
                "MEMGATE_BREAKER_WINDOW", "10000",
                "MEMGATE_RECALL_DEADLINE", "20s",
                "MEMGATE_OUTBOX_LONGEST_BACKOFF", "300ms",
                "MEMGATE_OUTBOX_FIRST_CHECK", "100ms",
                "MEMGATE_OUTBOX_PROCESSING_TIMEOUT", "4s"));
    }

    @AfterAll
    static void stop() {
        gateway.close();
        upstream.close();
    }

    @Test
    void duringAnOutageAQueuedDocumentIsEncryptedAndCanBeReadChangedAndDeleted() {
        String kept;
        try (var outage = upstream.inject(Fault.status(503).containing(team.name()))) {
            kept = ana.save("main", word + " draft");
            String dropped = ana.save("main", word + " dropped");
            ana.http()
                    .patch("/v3/documents/" + kept, Map.of("content", word + " kept"))
                    .expect(200);
            ana.http().delete("/v3/documents/" + dropped).expect(204);

            assertThat(ana.get(kept).path("status").asString()).isEqualTo("queued");
            assertThat(ana.list("main").findValuesAsString("content")).containsExactly(word + " kept");
            assertThat(ana.http().get("/v3/documents/processing").json().findValuesAsString("id"))
                    .containsExactly(kept);
            assertThat(gateway.sql(
                            "SELECT encode(payload, 'escape') FROM outbox WHERE team_id = ? AND payload IS NOT NULL",
                            team.id()))
                    .hasSize(2)
                    .asString()
                    .doesNotContain(word);
        }

        ana.delivered(kept);
        eventually(() -> assertThat(stored()).containsExactly(word + " kept"));
        assertThat(gateway.sql("SELECT id FROM outbox WHERE team_id = ? AND payload IS NOT NULL", team.id()))
                .isEmpty();
    }

    @Test
    void aBacklogDrainsInOrderAndInFewCalls() {
        List<String> turns =
                IntStream.range(0, 150).mapToObj(i -> word + " " + i).toList();
        try (var outage = upstream.inject(Fault.status(503).containing(word))) {
            ana.http()
                    .post(
                            "/v3/documents/batch",
                            Map.of(
                                    "documents",
                                    turns.stream()
                                            .map(turn -> Map.of("content", turn, "customId", "s"))
                                            .toList()))
                    .expect(200);
            eventually(() -> assertThat(upstream.requests(word)).isNotEmpty());
        }
        int failed = upstream.requests(word).size();

        ana.delivered("s");

        assertThat(stored()).isEqualTo(turns);
        assertThat(upstream.requests(word).size() - failed).isLessThan(8);
    }

    @Test
    void turnsThatArriveWhileTheUpstreamIsProcessingAreAllKept() {
        try (var slow = upstream.inject(Fault.staysProcessing().containing(word))) {
            Stream.of(" one", " two", " three").forEach(turn -> ana.append("main", "s", word + turn));
            eventually(() -> assertThat(stored()).containsExactly(word + " one", word + " two", word + " three"));
        }
        assertThat(ana.get("s").path("content").asString())
                .isEqualTo("%s one\n\n%s two\n\n%s three".formatted(word, word, word));
    }

    @Test
    void aLostReplyMakesNoDuplicate() {
        upstream.inject(Fault.storeThenReset().containing(word).times(2));

        ana.delivered(ana.save("main", word));

        assertThat(upstream.requests(word)).hasSize(3);
        assertThat(stored()).containsExactly(word);
    }

    @Test
    void aRetryIsStoredOnceAndARealRepeatIsKept() {
        Agent first = new Agent(ana.http().with("x-stainless-retry-count", "0"));
        Agent retry = new Agent(ana.http().with("x-stainless-retry-count", "1"));

        String id = first.save("main", word);
        assertThat(retry.save("main", word)).isEqualTo(id);
        assertThat(first.delivered(first.save("main", word))).isNotEqualTo(id);

        assertThat(stored()).hasSize(2);
    }

    @Test
    void retriesThatRaceAreStoredOnce() {
        Client retry = ana.http().with("x-stainless-retry-count", "1");

        List<CompletableFuture<Reply>> replies = IntStream.range(0, 6)
                .mapToObj(i -> retry.sendAsync("POST", "/v3/documents", Map.of("content", word)))
                .toList();

        assertThat(replies.stream()
                        .map(reply -> reply.join().expect(200).json().path("id").asString())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void turnsSentAgainWithMoreAreStoredOnce() {
        ana.append("main", "s", word + " 1");
        ana.append("main", "s", word + " 1\n" + word + " 2");
        ana.append("main", "s", word + " 1\n" + word + " 23");

        ana.delivered("s");
        assertThat(stored()).containsExactly(word + " 1", "\n" + word + " 2", word + " 1\n" + word + " 23");
    }

    @Test
    void aDocumentThatTheUpstreamDeniesHavingIsQueuedAndItsDeleteWaitsForIt() {
        try (var lag = upstream.inject(Fault.notFoundAfterWrite().containing(word))) {
            String id = ana.delivered(ana.save("main", word));
            assertThat(ana.get(id).path("status").asString()).isEqualTo("queued");

            ana.http().delete("/v3/documents/" + id).expect(204);
            eventually(() -> assertThat(upstream.requests(id))
                    .filteredOn(request -> request.method().equals("DELETE"))
                    .hasSizeGreaterThan(1));
        }

        eventually(() -> assertThat(stored()).isEmpty());
        assertThat(upstream.requests(word)).hasSize(1);
    }

    @Test
    void aDeleteHidesAtOnceAndIsRepeatedUntilItHolds() {
        String id = ana.delivered(ana.save("main", word));
        assertThat(ana.everything("main", word)).contains(word);

        try (var outage = upstream.inject(Fault.status(503).containing(id).onWrites())) {
            ana.http().delete("/v3/documents/" + id).expect(204);

            assertThat(ana.everything("main", word)).doesNotContain(word);
            assertThat(stored()).hasSize(1);
        }
        eventually(() -> assertThat(stored()).isEmpty());
        assertThat(ana.everything("main", word)).doesNotContain(word);
    }

    @Test
    void processedEmptyAndFailedAreToldApartAndNothingIsResent() {
        upstream.inject(Fault.noMemories().containing(word + " empty"));
        upstream.inject(Fault.failsProcessing().containing(word + " failed").times(1));
        Map<String, String> ids = Stream.of("processed", "empty", "failed")
                .collect(Collectors.toMap(state -> state, state -> ana.save("main", word + " " + state)));

        ids.forEach((state, id) -> eventually(() -> assertThat(ana.states(id)).containsExactly(state)));
        assertThat(upstream.requests(word + " failed")).hasSize(1);

        gateway.admin().post(letter("replace") + "/retry", null).expect(204);
        eventually(() -> assertThat(ana.states(ids.get("failed"))).containsExactly("processed"));
        assertThat(ana.recall("main", word)).contains(word + " failed");
    }

    @Test
    void aDocumentThatNeverFinishesIsADeadLetterAndHoldsUpNoOther() {
        try (var stuck = upstream.inject(Fault.staysProcessing().containing(word + " stuck"))) {
            String id = ana.save("main", word + " stuck");
            String other = ana.save("main", word + " fine");

            eventually(() -> assertThat(ana.states(other)).containsExactly("processed"));
            eventually(() -> assertThat(ana.states(id)).containsExactly("failed"));
            gateway.admin().delete(letter("replace")).expect(204);
            assertThat(deadLetters()).isEmpty();
        }
    }

    @Test
    void aRefusedDocumentIsKeptAsADeadLetterAndItsBatchIsDelivered() {
        JsonNode saved;
        try (var refusal = upstream.inject(Fault.refusesDocument().containing(word + " bad"))) {
            saved = ana.http()
                    .post("/v3/documents/batch", Map.of("documents", List.of(word + " a", word + " bad", word + " b")))
                    .json();
            eventually(() -> assertThat(stored()).containsExactly(word + " a", word + " b"));
            eventually(() -> assertThat(deadLetters()).hasSize(1));
        }
        String id = saved.at("/results/1/id").asString();
        assertThat(ana.get(id).path("content").asString()).isEqualTo(word + " bad");
        assertThat(deadLetters().toString()).contains(id).doesNotContain(word);
        String elsewhere =
                letter("add").replace(team.path(), Admin.of(gateway).team().path());
        gateway.admin().delete(elsewhere).expect(404);

        gateway.admin().post(letter("add") + "/retry", null).expect(204);

        ana.delivered(id);
        assertThat(stored()).hasSize(3);
    }

    @Test
    void aDocumentThatAlwaysBreaksTheUpstreamHoldsUpNoOther() {
        try (var poison = upstream.inject(Fault.status(500).containing(word + " poison"))) {
            ana.http()
                    .post("/v3/documents/batch", Map.of("documents", List.of(word + " poison", word + " fine")))
                    .expect(200);

            eventually(() -> assertThat(stored()).containsExactly(word + " fine"));
        }
        eventually(() -> assertThat(stored()).hasSize(2));
    }

    @Test
    void pastTheBacklogOrTheDailyBudgetTheRefusalSaysWhich() {
        team.policy(Map.of("limits", Map.of("backlog", 2, "writeMegabytesPerDay", 1)));
        String last;
        try (var outage = upstream.inject(Fault.status(503).containing(word))) {
            ana.save("main", word + " 1");
            last = ana.save("main", word + " 2");
            assertRefused(word + " 3", "backlog_full");
        }
        ana.delivered(last);

        ana.delivered(ana.save("main", "words ".repeat(100_000)));
        assertRefused(word + " more".repeat(100_000), "write_budget_spent");
        assertThat(stored()).hasSize(2);
    }

    private void assertRefused(String content, String code) {
        Reply reply =
                ana.http().post("/v3/documents", Map.of("content", content)).expect(429);
        assertThat(reply.json().path("code").asString()).isEqualTo(code);
        assertThat(reply.header("Retry-After")).isNotNull();
        assertThat(reply.header("x-should-retry")).isEqualTo("false");
    }

    private List<String> stored() {
        return upstream.documentsContaining(word).stream()
                .map(FakeUpstream.Document::content)
                .toList();
    }

    private JsonNode deadLetters() {
        return gateway.admin()
                .get(team.path() + "/dead-letters")
                .expect(200)
                .json()
                .path("deadLetters");
    }

    private String letter(String operation) {
        JsonNode letter = deadLetters().path(0);
        assertThat(letter.path("operation").asString()).isEqualTo(operation);
        return team.path() + "/dead-letters/" + letter.path("id").asString();
    }
}
