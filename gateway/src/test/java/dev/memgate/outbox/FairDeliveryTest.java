package dev.memgate.outbox;

import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** One team's trouble with the upstream, under the default breaker and backoff. */
class FairDeliveryTest {

    @AutoClose
    private static final FakeUpstream UPSTREAM = FakeUpstream.start();

    @AutoClose
    private static final FakeUpstream TAKES_NO_WRITES = FakeUpstream.start();

    @AutoClose
    private static final Gateway GATEWAY = Gateway.start(Map.of(
            "MEMGATE_UPSTREAM_URL",
            UPSTREAM.url(),
            "MEMGATE_UPSTREAM_KEY",
            FakeUpstream.KEY,
            "MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE",
            "100000",
            "MEMGATE_UPSTREAMS_FAILING_URL",
            TAKES_NO_WRITES.url(),
            "MEMGATE_UPSTREAMS_FAILING_KEY",
            FakeUpstream.KEY));

    private final Admin.TestTeam team = Admin.of(GATEWAY).team();
    private final Agent ana = Agent.of(GATEWAY, team.member("ana"));
    private final Agent neighbour = Agent.of(GATEWAY, Admin.of(GATEWAY).team().member("bo"));
    private final String word = marker();

    @Test
    void aTeamWhoseWritesHangLeavesASlotForAnother() {
        try (Fault hang = UPSTREAM.inject(Fault.hang().containing(word))) {
            IntStream.range(0, 14).forEach(pool -> ana.save("pool-" + pool, word + pool));
            eventually(() -> assertThat(UPSTREAM.requests(word)).hasSize(6));

            neighbour.delivered(neighbour.save("notes", marker()));

            // None of them has timed out and made room.
            assertThat(UPSTREAM.requests(word)).hasSize(6);
            assertThat(GATEWAY.sql("SELECT id FROM outbox WHERE team_id = ? AND attempts > 0", team.id()))
                    .isEmpty();
        }
    }

    @Test
    void aPartThatAlwaysGets500IsADeadLetterOnlyWhereOtherWritesSucceed() {
        Admin.TestTeam cutOff = Admin.of(GATEWAY).team(Map.of("store", "failing"));
        Agent cy = Agent.of(GATEWAY, cutOff.member("cy"));
        Fault outage = TAKES_NO_WRITES.inject(Fault.status(500).onWrites());
        String waiting = cy.save("notes", word);
        UPSTREAM.inject(Fault.status(500).containing(word + " poison"));

        ana.append("main", "session", word + " poison");
        ana.append("main", "session", word + " later");

        await().atMost(Duration.ofSeconds(45))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> {
                    neighbour.save("notes", marker());
                    return !deadLetters(team).isEmpty();
                });
        eventually(() -> assertThat(UPSTREAM.documentsContaining(word))
                .extracting(FakeUpstream.Document::content)
                .containsExactly(word + " later"));
        assertThat(deadLetters(team))
                .singleElement()
                .satisfies(letter ->
                        assertThat(letter.path("textKept").asBoolean()).isTrue());
        assertThat(deadLetters(cutOff)).isEmpty();
        outage.close();
        GATEWAY.sql("UPDATE outbox SET due_at = now() WHERE team_id = ?", cutOff.id());
        cy.delivered(waiting);
    }

    private static JsonNode deadLetters(Admin.TestTeam of) {
        return GATEWAY.admin()
                .get(of.path() + "/dead-letters")
                .expect(200)
                .json()
                .path("deadLetters");
    }
}
