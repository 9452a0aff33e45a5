package dev.memgate.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.http.EventLoops;
import dev.memgate.limit.RecallQueue;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.RawRequest;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Ana has filled the queue of recalls: each of her places is taken again as soon as its turn has come. */
class RecallFloodTest {

    private static final String RECALL = "{\"containerTag\": \"main\", \"q\": \"refused quince\"}";

    @AutoClose
    private final FakeUpstream upstream = FakeUpstream.start();

    @AutoClose
    private final Gateway gateway =
            Gateway.start(Map.of("MEMGATE_UPSTREAM_URL", upstream.url(), "MEMGATE_UPSTREAM_KEY", FakeUpstream.KEY));

    private final Admin.TestTeam team = Admin.of(gateway).team(Map.of());
    private final Admin.TestMember member = team.member("ana");
    private final String token = member.token().secret();
    private final Agent ana = new Agent(gateway.client(token));
    private volatile boolean flooding;
    private int refusals;

    @Test
    void herRecallsAreRefusedUnreadWhileHerCapturesAndOthersRecallsAreServed() throws IOException {
        Agent bob = Agent.of(gateway, team.member("bob"));
        bob.delivered(bob.save("main", "quince"));
        ana.delivered(ana.save("main", "quince"));
        RecallQueue queue = gateway.bean(RecallQueue.class);
        flooding = true;
        try {
            EventLoops.all()
                    .forEach(loop -> loop.execute(() -> {
                        for (int place = 0; place < 1100; place++) {
                            holdPlace(queue);
                        }
                    }));
            Agent.eventually(() -> assertThat(queue.isFullFor(member.id())).isTrue());

            theRefusalSaysWhatAnyOtherDoes();
            theRefusalDoesNotWaitForTheBodyAndLeavesTheConnectionUsable();
            repliesKeepTheOrderOfTheirRequests();
            aConnectionForOneCallIsClosedAfterIt();
            aRecallWithALongBodyIsRefusedUnreadToo();
            assertThat(bob.recall("main", "quince")).containsExactly("quince");
        } finally {
            flooding = false;
        }

        assertThat(upstream.requests("refused quince")).isEmpty();
        Agent.eventually(() -> assertThat(queue.isFull()).isFalse());
        Agent.eventually(() -> assertThat(ana.recall("notes", "medlar")).containsExactly("medlar"));
        gateway.restart();
        assertThat(Events.of(gateway, AuditSearchTerm.OUTCOME, "busy").stream()
                        .mapToLong(sum ->
                                Long.parseLong(sum.path("details").path("count").asString()))
                        .sum())
                .isEqualTo(refusals);
    }

    private void theRefusalSaysWhatAnyOtherDoes() {
        Reply reply = ana.http()
                .sendAsync("POST", "/v4/search?from=hook", Map.of("containerTag", "main", "q", "refused quince"))
                .join();

        assertThat(counted(reply.status())).isEqualTo(503);
        assertThat(reply.json().path("code").asString()).isEqualTo("busy");
        assertThat(reply.json().path("requestId").asString()).isEqualTo(reply.header("x-request-id"));
        assertThat(reply.header("retry-after")).isEqualTo("1");
        assertThat(reply.header("x-should-retry")).isEqualTo("false");
    }

    private void theRefusalDoesNotWaitForTheBodyAndLeavesTheConnectionUsable() throws IOException {
        try (var connection = open("")) {
            assertThat(counted(connection.status())).isEqualTo(503);

            String capture = "{\"containerTag\": \"notes\", \"content\": \"medlar\"}";
            connection.send((RECALL + request("/v3/documents", capture)).getBytes(UTF_8));
            assertThat(connection.status()).isEqualTo(200);
        }
    }

    /** The last recall is malformed, so the server refuses it too if it arrives while the capture is unanswered. */
    private void repliesKeepTheOrderOfTheirRequests() throws IOException {
        try (var connection = open("")) {
            connection.send((RECALL
                            + request("/v4/search", RECALL)
                            + request("/v3/documents", "{\"containerTag\": \"other\", \"content\": \"sloe\"}")
                            + request("/v4/search", "not JSON"))
                    .getBytes(UTF_8));

            assertThat(counted(connection.status())).isEqualTo(503);
            assertThat(counted(connection.status())).isEqualTo(503);
            assertThat(connection.status()).isEqualTo(200);
            assertThat(counted(connection.status())).isIn(400, 503);
        }
    }

    private void aConnectionForOneCallIsClosedAfterIt() throws IOException {
        try (var connection = open("\r\nConnection: close")) {
            assertThat(counted(connection.send(RECALL.getBytes(UTF_8)).status()))
                    .isEqualTo(503);
            assertThat(connection.rest()).startsWith("{").endsWith("}");
        }
    }

    private void aRecallWithALongBodyIsRefusedUnreadToo() throws IOException {
        try (var connection = RawRequest.open(gateway.url(), "POST /v4/search", RawRequest.bearer(token), 100_000)) {
            assertThat(counted(connection.status())).isEqualTo(503);
        }
    }

    private RawRequest open(String moreHeaders) throws IOException {
        return RawRequest.open(
                gateway.url(), "POST /v4/search", RawRequest.bearer(token) + moreHeaders, RECALL.length());
    }

    private String request(String path, String body) {
        return "POST %s HTTP/1.1\r\nHost: gateway\r\n%s\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(path, RawRequest.bearer(token), body.length(), body);
    }

    private int counted(int status) {
        refusals += status == 503 ? 1 : 0;
        return status;
    }

    private void holdPlace(RecallQueue queue) {
        queue.turn(member.id()).onErrorComplete().subscribe(null, null, () -> {
            if (flooding) {
                holdPlace(queue);
            }
        });
    }
}
