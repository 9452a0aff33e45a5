package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.pool.Policies;
import dev.memgate.pool.TeamPolicy;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.Arrays;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class TeamRoutesTest {

    private final Gateway gateway = Gateway.shared();
    private final Client api = gateway.admin();

    @Test
    void aTeamIsCreatedWithDefaultsAndFoundInAnyLetterCase() {
        String name = Admin.unique("Équipe");
        JsonNode made = api.put("/api/teams/" + name, "").expect(200).json();

        assertThat(made.path("name").asString()).isEqualTo(name.toLowerCase(Locale.ROOT));
        assertThat(made.path("policy")).isEqualTo(Json.MAPPER.readTree("""
                {"userPool": null, "projectPool": null, "captures": "private", "store": "default", "fileUploads": false,
                 "sharedWrites": "open", "publish": [], "subscribe": [],
                 "urlContent": "allow", "retention": {"transcripts": null, "notes": null},
                 "pins": [], "limits": {"recallPerMinute": 600, "recallBurst": 100, "teamRecallPerMinute": 12000,
                 "writeMegabytesPerDay": 500, "backlog": 100000},
                 "guards": {"secrets": "redact", "patterns": [], "privateSpans": true, "injectedBlocks": true,
                            "dontRemember": true, "wrappers": true, "skip": []}}"""));
        assertThat(api.get("/api/teams/" + name.toUpperCase(Locale.ROOT)).json())
                .isEqualTo(made);
    }

    @Test
    void theVersionRisesOnlyWithARealChangeWhichShowsAtOnce() {
        TestTeam team = Admin.of(gateway).team("{\"projectPool\": \"Main\"}");
        Policies policies = gateway.bean(Policies.class);
        assertThat(policies.of(team.id()).block().version()).isEqualTo(1);

        team.policy("{\"projectPool\": \"main\", \"captures\": \"private\"}");
        assertThat(policies.of(team.id()).block().version()).isEqualTo(1);

        team.policy("{\"captures\": \"shared\"}");
        TeamPolicy changed = policies.of(team.id()).block();
        assertThat(changed.version()).isEqualTo(2);
        assertThat(changed.policy().sharedCaptures()).isTrue();
        assertThat(changed.policy().projectPool()).isNull();
    }

    @Test
    void aBadPolicyNamesItsFieldAndMakesNoTeam() {
        String path = "/api/teams/" + Admin.unique("bad");
        JsonNode error = api.put(path, "{\"policy\": {\"limits\": {\"recalPerMinute\": 5}}}")
                .expect(400)
                .json();

        assertThat(error.path("field").asString()).isEqualTo("policy.limits.recalPerMinute");
        api.get(path).expect(404);
    }

    @Test
    void aBodyPastTheLimitIsRefused() {
        api.put("/api/teams/" + Admin.unique("large"), new byte[(1 << 20) + 1]).expect(413);
    }

    @Test
    void onlyTheAdminTokenIsTakenAsABearer() {
        TestTeam team = Admin.of(gateway).team();
        String ownersToken = team.member("ana", "owner").token().secret();

        for (String bearer : Arrays.asList(null, ownersToken, Gateway.ADMIN_TOKEN + "x")) {
            Reply reply = gateway.client(bearer).put(team.path(), "{\"policy\": {\"captures\": \"shared\"}}");
            assertThat(reply.expect(401).json().path("error").asString()).contains(gateway.url() + "/auth/sign-in");
        }
        assertThat(api.get(team.path()).json().at("/policy/captures").asString())
                .isEqualTo("private");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api", "/api/", "/api/teams/", "/api/nothing", "/%61pi/teams", "/api;x=1/teams"})
    void noSpellingOfAPathGetsPastTheGate(String path) {
        gateway.anonymous().get(path).expect(401);
    }

    @Test
    void anUnknownRouteOrMethodIsRefusedInTheUsualShape() {
        assertThat(api.get("/api/nothing").expect(404).json().path("code").asString())
                .isEqualTo("unknown_route");
        assertThat(api.patch("/api/teams/x", "{}")
                        .expect(404)
                        .json()
                        .path("code")
                        .asString())
                .isEqualTo("unknown_route");
    }
}
