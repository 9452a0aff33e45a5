package dev.memgate.recall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DistinctHitsTest {
    private static final String FACT = "The staging port is 8443.";
    private static final String NEWER =
            "Since Monday the staging gateway has moved to port 9443, behind the new proxy.";

    @ParameterizedTest
    @CsvSource({"local, 9", "default, 9", "default, 16"})
    void copiesTakeOnePlaceAndOnlyTheOneShownCountsAsReceived(String store, int count) {
        Agent agent = agent(store);
        List<String> copies = IntStream.range(0, count)
                .mapToObj(i -> agent.append("main", "copy" + i, i % 2 == 0 ? FACT : "the staging port is 8443."))
                .toList();
        copies.forEach(agent::delivered);
        String newer = agent.delivered(agent.save("main", NEWER));

        assertThat(search(agent, "staging port is 8443"))
                .satisfiesExactly(
                        first -> assertThat(first).isEqualToIgnoringCase(FACT),
                        second -> assertThat(second).isEqualTo(NEWER));

        Agent.eventually(() -> assertThat(wasReceived(newer)).isTrue());
        assertThat(copies).filteredOn(DistinctHitsTest::wasReceived).hasSize(1);
    }

    @Test
    void aMemoryAndItsOwnChunkAreOneHitButAnotherWritesChunkIsNot() {
        Agent agent = agent("default");
        agent.delivered(agent.save("main", "Kafka keeps events for a week.\nLunch is at noon."));
        agent.delivered(agent.save("main", "Kafka runs on three brokers.\nThe lift is broken."));

        assertThat(search(agent, "kafka"))
                .hasSize(2)
                .anyMatch(text -> text.contains("week"))
                .anyMatch(text -> text.contains("brokers"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "default"})
    void ofNearEqualHitsTheNewerComesFirst(String store) {
        Agent agent = agent(store);
        agent.delivered(agent.save("main", "STAGING_PORT is 8443."));
        agent.delivered(agent.save("main", "STAGING_PORT is 9443, since Monday."));

        assertThat(search(agent, "STAGING_PORT")).hasSize(2).first().asString().contains("9443");
    }

    private static Agent agent(String store) {
        return Agent.of(
                Gateway.shared(),
                Admin.of(Gateway.shared()).team(Map.of("store", store)).member("ana"));
    }

    private static List<String> search(Agent agent, String query) {
        return agent.http()
                .post(
                        "/v4/search",
                        Map.of("containerTag", "main", "q", query, "limit", 5, "threshold", 0, "searchMode", "hybrid"))
                .expect(200)
                .json()
                .path("results")
                .valueStream()
                .map(hit -> hit.path(hit.has("memory") ? "memory" : "chunk").asString())
                .toList();
    }

    /** By a search, since waiting for delivery reads every document. */
    private static boolean wasReceived(String document) {
        return Events.outline(Gateway.shared(), AuditSearchTerm.DOCUMENT, document)
                .contains("memory.search ok");
    }

    @Test
    void thePoolsSearchSaysWhyAHitWasFound() {
        Admin.TestTeam team = Admin.of(Gateway.shared()).team(Map.of("store", "local", "projectPool", "widgets"));
        Agent agent = Agent.of(Gateway.shared(), team.member("ana"));
        Stream.of("one", "two").forEach(id -> agent.delivered(agent.append(Agent.REPOSITORY, id, FACT)));
        Browser owner = team.person("olga", "owner");

        Agent.eventually(() -> {
            JsonNode hit = owner.api()
                    .post(team.path() + "/pools/shared:widgets/search", Map.of("query", "Which port has Staging?"))
                    .expect(200)
                    .json()
                    .at("/hits/0");
            assertThat(hit.at("/grounds/words").valueStream().map(JsonNode::asString))
                    .containsExactlyInAnyOrder("port", "Staging");
            assertThat(hit.at("/grounds/closeness").asDouble(0)).isBetween(0.5, 1.0);
            assertThat(hit.path("worthShowing").asBoolean()).isTrue();
            assertThat(hit.path("timesSaved").asInt()).isEqualTo(2);
        });
    }
}
