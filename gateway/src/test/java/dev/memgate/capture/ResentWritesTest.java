package dev.memgate.capture;

import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** However a client's sends and retries arrive, each turn is stored once. */
class ResentWritesTest {

    private final Agent ana =
            Agent.of(Gateway.shared(), Admin.of(Gateway.shared()).team().member("ana"));
    private final String word = marker();

    @Test
    void sendsOutOfOrderStoreEachTurnOnce() {
        String id = Stream.of(1, 3, 2, 4)
                .map(this::sendTurns)
                .distinct()
                .reduce((one, other) -> "several")
                .orElseThrow();

        assertStoredOnce(id, 4);
    }

    @Test
    void parallelSendsStoreEachTurnOnce() {
        List<CompletableFuture<String>> sends = IntStream.rangeClosed(1, 8)
                .mapToObj(turns ->
                        CompletableFuture.supplyAsync(() -> sendTurns(9 - turns), task -> new Thread(task).start()))
                .toList();

        assertStoredOnce(sends.stream().map(CompletableFuture::join).toList().get(0), 8);
    }

    @Test
    void aRegeneratedTurnIsAddedAloneAndARepeatedOneIsKept() {
        ana.converse("main", "talk", "yes", "first try");
        ana.converse("main", "talk", "yes", "second try");
        String id = ana.converse("main", "talk", "yes", "second try", "yes");

        assertThat(content(id)).isEqualTo("user: yes\nuser: first try\nuser: second try\nuser: yes");
    }

    @Test
    void aConversationThatWasPatchedOrDeletedTakesItsTurnsAgain() {
        String id = sendTurns(2);
        ana.http().patch("/v3/documents/" + id, Map.of("content", "Withdrawn")).expect(200);
        assertThat(content(sendTurns(1))).contains("Withdrawn", word + " 1");

        ana.http().delete("/v3/documents/" + id).expect(204);
        assertThat(content(sendTurns(1))).isEqualTo("user: " + word + " 1");
    }

    @Test
    void aFirstAttemptThatItsRetryOvertookIsNotStoredAgainButALaterOneIs() {
        String retry = attempt(1);

        assertThat(attempt(0)).isEqualTo(retry);
        assertThat(attempt(0)).isNotEqualTo(retry);
    }

    @Test
    void aClientThatSendsOnlyItsNewTurnsLosesNone() {
        var client = new Agent(ana.http().with("x-stainless-retry-count", "0"));
        client.converse("main", "talk", "run the tests");
        client.converse("main", "talk", "now fix it");

        assertThat(content(client.converse("main", "talk", "run the tests")))
                .containsSubsequence("run the tests", "now fix it", "run the tests");
    }

    @Test
    void aRepeatIsNotTakenForAFirstAttemptOnceTheClientHasMovedOn() {
        new Agent(ana.http().with("x-stainless-retry-count", "1")).append("main", "log", "continue");
        var first = new Agent(ana.http().with("x-stainless-retry-count", "0"));
        first.append("main", "log", "other");

        assertThat(content(first.append("main", "log", "continue"))).isEqualTo("continue\n\nother\n\ncontinue");
    }

    private String attempt(int retryCount) {
        return new Agent(ana.http().with("x-stainless-retry-count", Integer.toString(retryCount))).save("main", word);
    }

    private String sendTurns(int turns) {
        return ana.converse(
                "main",
                "talk",
                IntStream.rangeClosed(1, turns)
                        .mapToObj(turn -> word + " " + turn)
                        .toArray(String[]::new));
    }

    private void assertStoredOnce(String id, int turns) {
        List<String> expected = IntStream.rangeClosed(1, turns)
                .mapToObj(turn -> "user: " + word + " " + turn)
                .toList();
        assertThat(content(ana.delivered(id)).lines()).containsExactlyElementsOf(expected);
        expected.forEach(turn ->
                assertThat(FakeUpstream.shared().documentsContaining(turn)).hasSize(1));
    }

    private String content(String id) {
        return ana.get(id).path("content").asString();
    }
}
