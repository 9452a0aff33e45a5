package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the admin UI needs to be told, so that its screens are true. */
class ScreenFactsTest {
    private static final Gateway GATEWAY = Gateway.shared();

    private final Client admin = GATEWAY.admin();
    private final Admin.TestTeam team = Admin.of(GATEWAY).team("""
        {"store": "local", "pins": [{"pool": "widgets", "tags": ["w"]}]}""");
    private final Admin.TestToken token = team.member("ana").token();
    private final Agent agent = new Agent(GATEWAY.client(token.secret()));

    private JsonNode events(String filters) {
        return admin.get("/api/audit/events?team=" + team.name() + "&" + filters)
                .expect(200)
                .json()
                .path("events");
    }

    @Test
    void auditFiltersFindWhatTheTableShows() {
        agent.save("w", "A note");
        agent.save("other", "A note");
        agent.recall("w", "note");
        agent.http().post("/v3/documents", "{}").expect(400);

        assertThat(events("pool=Widgets").findValuesAsString("action"))
                .containsExactly("memory.search", "document.add");
        assertThat(events("pool=shared:widgets")).hasSize(2);
        assertThat(events("pool=other")).hasSize(1);
        assertThat(events("pool=widgets&action=memory.add,+document.add&tokenId=" + token.id()))
                .hasSize(1);
        assertThat(events("outcome=Invalid+request")).hasSize(1);
    }

    @Test
    void aRefusalKeepsItsReasonWithoutInnerFields() {
        Agent reader = Agent.of(GATEWAY, team.member("bo", "reader"));
        String told = reader.http()
                .post("/v3/documents", Map.of("containerTag", "w", "content", "A note"))
                .expect(403)
                .json()
                .path("error")
                .asString();
        agent.http()
                .post(
                        "/v4/search",
                        Map.of("q", "note", "filters", Map.of("AND", List.of(Map.of("key", "k", "value", List.of())))))
                .expect(400);

        assertThat(told)
                .startsWith(events("outcome=forbidden").at("/0/details/refusal").asString("none"));
        assertThat(events("outcome=invalid_request").at("/0/details/refusal").asString())
                .startsWith("A value in filters ")
                .doesNotContain("AND");
    }

    @Test
    void anIncidentShowsWhatHasBeenDoneSince() {
        String leaked = Agent.marker();
        String id = agent.delivered(agent.save("w", "The value is " + leaked));
        String sweep = "/api/sweeps/"
                + admin.post(team.path() + "/sweeps", Map.of("value", leaked, "reason", "Leak"))
                        .expect(200)
                        .json()
                        .path("id")
                        .asString();
        Agent.eventually(() -> assertThat(
                        admin.get(sweep).json().at("/documents/0/purged").toString())
                .isEqualTo("false"));
        JsonNode imposed = admin.post("/api/quarantines", Map.of("documentId", id, "reason", "Leak"))
                .expect(200)
                .json();
        String quarantine = "/api/quarantines/" + imposed.path("id").asString();
        assertThat(imposed.path("documentDeleted").asBoolean()).isFalse();
        assertThat(admin.get(quarantine).json().at("/documents/0/pool").asString())
                .isEqualTo("shared:widgets");
        assertThat(admin.get("/api/documents/" + id).json().findValuesAsString("tokenRevoked"))
                .containsExactly("false");

        admin.post("/api/purges", Map.of("documentIds", List.of(id), "reason", "Leak"))
                .expect(200);
        token.revoke();

        assertThat(admin.get(sweep).json().at("/documents/0/purged").asBoolean())
                .isTrue();
        assertThat(admin.get(team.path() + "/quarantines").json().findValuesAsString("documentDeleted"))
                .containsExactly("true");
        assertThat(admin.get("/api/documents/" + id).json().findValuesAsString("tokenRevoked"))
                .containsExactly("true");
    }

    @Test
    void aSearchSaysHowManyPoolsItLeftOut() {
        Browser cy = team.person("Cy", "member");
        Agent own = new Agent(GATEWAY.client(cy.connect("codex", "laptop")));
        IntStream.range(0, 12).forEach(i -> own.save("tag" + i, "A note"));

        JsonNode found = cy.api()
                .post("/api/me/teams/" + team.name() + "/search", Map.of("query", "note"))
                .expect(200)
                .json();

        assertThat(found.path("unsearchedPools").asInt()).isEqualTo(2);
        assertThat(cy.me().path("signsInByLink").asBoolean()).isTrue();
    }

    @Test
    void anInvitationsLabelIsListedAndNotAudited() {
        admin.post(team.path() + "/invitations", Map.of("label", " For Zoë ")).expect(200);

        assertThat(admin.get(team.path() + "/invitations").json().findValuesAsString("label"))
                .containsExactly("For Zoë");
        assertThat(events("action=invitation.create").toString())
                .contains("member")
                .doesNotContain("Zo");
    }

    @Test
    void auditFiltersTakeTheStartOfAnIdAndWidenNobodysView() {
        Browser cy = team.person("Cy", "member");
        String id = agent.save("w", "A note");
        agent.save("w", "Another");
        String ana = events("document=" + id).at("/0/memberId").asString();

        assertThat(events("document=" + id.substring(0, 8)))
                .isEqualTo(events("document=" + id))
                .hasSize(1);
        assertThat(events("tokenId=+" + token.id().toString().substring(0, 8).toUpperCase(Locale.ROOT)))
                .isEqualTo(events("tokenId=" + token.id()))
                .hasSize(3);
        assertThat(events("member=" + ana.substring(0, 8))).hasSize(2);
        assertThat(cy.api()
                        .get("/api/audit/events?document=" + id.substring(0, 8))
                        .expect(200)
                        .json()
                        .path("events"))
                .isEmpty();

        String email = Agent.marker() + "@example.com";
        GATEWAY.sql("UPDATE member SET email = ? WHERE id = ?", email, UUID.fromString(ana));
        assertThat(events("member=" + email.toUpperCase(Locale.ROOT))).hasSize(2);
    }

    @Test
    void aPersonIsToldOfNamesakesInTheirOwnTeamsThoseWhoHaveLeftToo() {
        String name = Agent.marker();
        Browser stays = team.person(name, "member");
        Admin.of(GATEWAY).team().person(name, "member");
        assertThat(stays.me().path("namesakes")).as("somebody in another team").isEmpty();

        Browser leaves = team.person(name.toUpperCase(Locale.ROOT), "member");
        leaves.connect("codex", "laptop");
        GATEWAY.sql("UPDATE member SET email = 'leaver@example.com' WHERE id = CAST(? AS uuid)", leaves.id());
        assertThat(stays.me().path("namesakes").toString()).contains("leaver@example.com");
        admin.delete(team.path() + "/members/" + leaves.id()).expect(204);

        assertThat(stays.me().path("namesakes").findValuesAsString("id"))
                .containsExactlyInAnyOrder(stays.id(), leaves.id());
        assertThat(stays.me().toString()).doesNotContain("leaver@example.com");
    }
}
