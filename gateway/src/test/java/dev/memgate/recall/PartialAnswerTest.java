package dev.memgate.recall;

import static dev.memgate.testing.Agent.marker;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.call.CallPath;
import dev.memgate.call.CallResult;
import dev.memgate.call.IncomingCall;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Tokens;
import dev.memgate.limit.RecallSettings;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** An answer that lacks something says so, and one that lacks everything is an error. */
class PartialAnswerTest {

    private final Gateway gateway = Gateway.shared();
    private final FakeUpstream upstream = FakeUpstream.shared();
    private final Admin.TestTeam team = Admin.of(gateway).team(Map.of("limits", Map.of("recallBurst", 10_000)));
    private final Agent ana = Agent.of(gateway, team.member("ana"));
    private final String word = marker();

    @Test
    void aQueryOfWhichNothingIsLeftDoesNotMaskAnOutage() {
        ana.save("main", word);

        try (var outage =
                upstream.inject(Fault.status(503).containing(team.name()).onReads())) {
            ana.http()
                    .post("/v4/profile", Map.of("containerTag", "main", "q", "<private>this</private>"))
                    .expect(503);
        }
    }

    @Test
    void aProfileThatIsHeldBackIsMarkedPartial() {
        ana.delivered(ana.save("main", word + " stays"));
        String id = ana.delivered(ana.save("main", word + " goes"));

        try (var outage = upstream.inject(Fault.status(503).containing(id).onWrites())) {
            ana.http().delete("/v3/documents/" + id).expect(204);
            Reply reply = ana.http()
                    .post("/v4/profile", Map.of("containerTag", "main"))
                    .expect(200);

            assertThat(reply.text()).doesNotContain(word);
            assertThat(reply.header("x-memgate-partial")).isEqualTo("true");
        }
    }

    @Test
    void hitsAreServedWhenTheirFullDocumentsCannotBe() {
        String id = ana.save("main", word);
        Agent.eventually(() -> assertThat(gateway.sql("SELECT id FROM outbox WHERE document_id = ?", id))
                .isEmpty());
        Map<String, Object> search = Map.of("containerTag", "main", "q", word, "includeFullDocs", true);

        try (var outage = upstream.inject(Fault.status(503).containing(id).onReads())) {
            Reply reply = ana.http().post("/v3/search", search).expect(200);

            assertThat(reply.json().at("/results/0/chunks/0/content").asString())
                    .isEqualTo(word);
            assertThat(reply.header("x-memgate-partial")).isEqualTo("true");
        }
        Reply whole = ana.http().post("/v3/search", search).expect(200);
        assertThat(whole.json().at("/results/0/content").asString()).isEqualTo(word);
        assertThat(whole.header("x-memgate-partial")).isNull();
    }

    @Test
    void theTimeSpentOnTheTokenCountsTowardsTheDeadline() {
        var arrival = new IncomingCall(
                requireNonNull(gateway.bean(Tokens.class)
                        .presented("Bearer " + team.member("bo").token().secret())
                        .check()
                        .block()),
                RequestOrigin.gateway(),
                "memory.search",
                null);
        Duration deadline = gateway.bean(RecallSettings.class).deadline();

        CallResult<Duration> left = gateway.bean(CallPath.class)
                .read(arrival, deadline.dividedBy(2), call -> Mono.just(call.timeLeft()))
                .block();

        assertThat(requireNonNull(left).value()).isLessThanOrEqualTo(deadline.dividedBy(2));
    }
}
