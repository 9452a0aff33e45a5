package dev.memgate.curation;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Approving;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A team with one pinned pool, an owner in a browser, and three agents. Cy only ever recalls. */
final class PoolScene {

    final Gateway gateway = Gateway.shared();
    final Admin.TestTeam team = Admin.of(gateway).team();
    final Client owner = team.person("Olga", "owner").api();
    final Agent ana = Agent.of(gateway, team.member("ana"));
    final Agent bo = Agent.of(gateway, team.member("bo"));
    final Agent cy = Agent.of(gateway, team.member("cy", "reader"));
    final String word = marker();
    final String pool = team.path() + "/pools/shared:work";

    PoolScene policy(Map<String, ?> more) {
        Map<String, Object> policy = new HashMap<>(Map.of(
                "pins",
                List.of(Map.of("pool", "work", "tags", List.of(REPOSITORY))),
                "limits",
                Map.of("recallBurst", 10_000)));
        policy.putAll(more);
        team.policy(policy);
        return this;
    }

    String text(String rest) {
        return word + " " + rest;
    }

    String saved(Agent author, String rest) {
        return author.delivered(author.save(REPOSITORY, text(rest)));
    }

    String note(String id) {
        return team.path() + "/memories/" + id;
    }

    JsonNode memory(String id) {
        return owner.get(note(id)).expect(200).json().path("memory");
    }

    JsonNode inbox() {
        return owner.get(team.path() + "/inbox").expect(200).json().path("items");
    }

    Reply decide(String id, String decision) {
        return owner.post(team.path() + "/reviews/" + id, Map.of("decision", decision));
    }

    void teammateRecalls(String... rests) {
        eventually(() -> assertThat(cy.recall(REPOSITORY, word))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(rests).map(this::text).toList()));
    }

    static List<String> sessionStart(Agent agent, Map<String, ?> more) {
        Map<String, Object> body = new HashMap<>(more);
        body.put("containerTag", REPOSITORY);
        return agent.http()
                .post("/v4/profile", body)
                .expect(200)
                .json()
                .at("/profile/static")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    void awaitApprovals() {
        Approving.awaitOutcomes(gateway, team);
    }
}
