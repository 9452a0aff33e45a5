package dev.memgate.access;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.McpCalls;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Bo is in two teams, and his token's home is the first. The repository is the second's. */
class RepositoryTeamsTest {

    private static final String REMOTE = "git@github.com:acme/widgets.git";
    private static final String PATH = "omp_project_e6ada38639c22e58";
    private static final Map<String, Object> PINNED =
            Map.of("pins", List.of(Map.of("pool", "pay", "remotes", List.of(REMOTE))));

    private final Gateway gateway = Gateway.shared();
    private final Admin.TestTeam home = Admin.of(gateway).team();
    private final Admin.TestTeam away = Admin.of(gateway).team();
    private final Browser person = home.person("bo", "member");
    private final Agent bo = new Agent(gateway.client(person.connect("codex", "laptop")));
    private final Agent atHome = Agent.of(gateway, home.member("ana"));
    private final Agent teammate = Agent.of(gateway, away.member("mia"));

    @BeforeEach
    void joinTheOtherTeam() {
        join(away, "member");
    }

    @Test
    void everyDoorFollowsAnAdminsPin() {
        away.policy(PINNED);
        bo.http().put("/hooks/links/" + PATH, Map.of("remote", REMOTE)).expect(200);
        String word = marker();
        List<String> ids = List.of(
                bo.save(REPOSITORY, word + " legacy"),
                bo.save(PATH, word + " linked"),
                bo.http()
                        .post("/ns/" + REPOSITORY + "/document", Map.of("content", word + " namespace"))
                        .json()
                        .path("id")
                        .asString(),
                McpCalls.data(bo, "add_memory", Map.of("content", word + " tool", "containerTag", "widgets"))
                        .path("id")
                        .asString(),
                bo.http()
                        .post(
                                "/hooks/capture",
                                Map.of(
                                        "remote",
                                        REMOTE,
                                        "scope",
                                        "project",
                                        "turns",
                                        List.of(Map.of("role", "user", "content", "Remember this: " + word + " hook"))))
                        .json()
                        .at("/notes/0/id")
                        .asString());
        ids.forEach(bo::delivered);

        assertThat(teammate.recall(REPOSITORY, word)).hasSize(ids.size());
        assertThat(atHome.everything(REPOSITORY, word)).doesNotContain(word);
        assertThat(resolution().path("team").asString()).isEqualTo(away.name());
        bo.http().delete("/v3/documents/" + ids.get(0)).expect(204);
        eventually(() -> assertThat(gateway.admin()
                        .get("/api/audit/events?action=document.add&member=bo&team=" + away.name())
                        .json()
                        .path("events"))
                .hasSize(4));
        assertThat(gateway.admin().get(away.path() + "/machines").text()).contains("\"bo\"", "shared:pay");
        assertThat(gateway.admin().get(home.path() + "/machines").text()).doesNotContain("shared:pay");
    }

    @Test
    void aFollowedRecallAlsoCoversOnesOwnMemoriesAtHomeAndNoMore() {
        String word = marker();
        bo.delivered(bo.save(REPOSITORY, word + " earlier transcript", TRANSCRIPT));
        bo.delivered(bo.save("sm_project_default", word + " preference"));
        atHome.delivered(atHome.save(REPOSITORY, word + " stray"));
        away.policy(PINNED);
        teammate.delivered(teammate.save(REPOSITORY, word + " standard"));

        assertThat(bo.http()
                        .post("/hooks/recall", Map.of("remote", REMOTE, "prompt", word))
                        .expect(200)
                        .text())
                .contains("earlier transcript", "preference", "standard")
                .doesNotContain("stray");
        assertThat(teammate.everything(REPOSITORY, word)).doesNotContain("earlier transcript", "preference");
    }

    @Test
    void aPromptInALocalTeamsRepositoryIsNotSentToTheHomeTeamsUpstream() {
        String word = marker();
        String prompt = marker();
        bo.delivered(bo.save("sm_project_default", word + " preference"));
        away.policy(Map.of("pins", PINNED.get("pins"), "store", "local"));
        teammate.delivered(teammate.save(REPOSITORY, word + " standard"));

        JsonNode hits = bo.http()
                .post(
                        "/v4/search",
                        Map.of(
                                "containerTags",
                                List.of(REPOSITORY, "sm_project_default"),
                                "q",
                                word + " " + prompt,
                                "threshold",
                                0))
                .expect(200)
                .json();

        assertThat(hits.findValuesAsString("memory")).containsExactly(word + " standard");
        assertThat(FakeUpstream.shared().requests(prompt)).isEmpty();
    }

    @Test
    void theRoleAndLimitsAreThoseOfTheTeamThatWasReached() {
        home.policy(Map.of("limits", Map.of("recallPerMinute", 1, "recallBurst", 1)));
        away.policy(PINNED);
        join(away, "reader");
        String note = marker();
        bo.http()
                .post("/v3/documents", Map.of("containerTag", REPOSITORY, "content", note))
                .expect(403);
        assertThat(FakeUpstream.shared().requests(note)).isEmpty();
        IntStream.range(0, 3).forEach(i -> bo.recall(REPOSITORY, note));
    }

    @Test
    void anOwnersPinDrawsNothingUntilThePersonConfirmsIt() {
        away.person("oscar", "owner")
                .api()
                .put(away.path(), Map.of("policy", PINNED))
                .expect(200);
        // An admin who saves some other change has not made the pin.
        away.policy(Map.of("pins", PINNED.get("pins"), "fileUploads", true));
        String theirs = teammate.save(REPOSITORY, marker());
        assertKeptPrivate("no admin has confirmed", "unconfirmed");
        bo.http().get("/v3/documents/" + theirs).expect(404);
        assertThat(person.api()
                        .get("/api/me/repositories")
                        .json()
                        .at("/repositories/0/inDoubt")
                        .asBoolean())
                .isTrue();

        person.api().put(choices(away), Map.of("repository", REMOTE)).expect(204);
        teammate.get(bo.save(REPOSITORY, marker()));
        bo.get(theirs);
        person.api().put(choices(home), Map.of("repository", REMOTE)).expect(204);
        atHome.get(bo.save(REPOSITORY, marker()));
        person.api().delete(choices(home) + "?repository=" + REMOTE).expect(204);
        assertThat(resolution().path("visibility").asString()).isEqualTo("private");
    }

    @Test
    void twoClaimsKeepANotePrivateUnlessTheHomeTeamHasOneToo() {
        away.policy(PINNED);
        join(Admin.of(gateway).team(PINNED), "member");
        assertKeptPrivate("each claim", "contested");
        home.policy(PINNED);
        atHome.get(bo.save(REPOSITORY, marker()));
    }

    @Test
    void aTokenOfTheReleasedVersionKeepsItsOneTeam() {
        gateway.sql("UPDATE token SET follows = false WHERE member_id = ?::uuid", person.id());
        away.policy(PINNED);
        assertKeptPrivate("connect.tgz", "cannot_follow");
        bo.http().get("/v3/documents/" + teammate.save(REPOSITORY, marker())).expect(404);
        assertThat(bo.http().get("/self/token").json().path("follows").asBoolean())
                .isFalse();
    }

    @Test
    void aBatchForTwoTeamsSharesNothingWithTheWrongOne() {
        home.policy(Map.of("projectPool", "all"));
        away.policy(PINNED);
        JsonNode results = bo.http()
                .post(
                        "/v3/documents/batch",
                        Map.of(
                                "documents",
                                List.of(
                                        Map.of("containerTag", REPOSITORY, "content", marker()),
                                        Map.of("containerTag", "repo_other__0123456789abcdef", "content", marker()))))
                .expect(200)
                .json()
                .path("results");
        atHome.http().get("/v3/documents/" + results.at("/0/id").asString()).expect(404);
        assertThat(results.at("/0/memgate/keptPrivate").asString()).contains("several teams");
        atHome.get(results.at("/1/id").asString());
    }

    @Test
    void anOwnersQuarantineOfATokenCoversTheirTeamAndAnAdminsCoversAll() {
        away.policy(PINNED);
        home.policy(Map.of("projectPool", "all"));
        String here = bo.save("repo_other__0123456789abcdef", marker());
        String word = marker();
        bo.delivered(bo.save(REPOSITORY, word));
        Map<String, Object> quarantine = Map.of(
                "tokenId",
                person.api().get("/api/me/tokens").json().at("/tokens/0/id").asString(),
                "reason",
                "A drill");

        Client owner = away.person("oscar", "owner").api();
        String id = owner.post("/api/quarantines", quarantine)
                .expect(200)
                .json()
                .path("id")
                .asString();
        assertThat(teammate.recall(REPOSITORY, word)).isEmpty();
        atHome.get(here);
        owner.delete("/api/quarantines/" + id).expect(204);
        assertThat(teammate.recall(REPOSITORY, word)).hasSize(1);

        gateway.admin().post("/api/quarantines", quarantine).expect(200);
        assertThat(teammate.recall(REPOSITORY, word)).isEmpty();
        atHome.http().get("/v3/documents/" + here).expect(404);
    }

    @Test
    void transcriptsDoNotCrowdNotesOutOfALinkedCheckoutsList() {
        bo.http().put("/hooks/links/" + PATH, Map.of("remote", REMOTE)).expect(200);
        String note = atHome.save(REPOSITORY, marker());
        String own = bo.save(PATH, marker(), TRANSCRIPT);
        bo.save(REPOSITORY, marker(), TRANSCRIPT);
        assertThat(bo.list(PATH).valueStream().map(row -> row.path("id").asString()))
                .containsExactly(note, own);
    }

    private void assertKeptPrivate(String words, String cause) {
        String note = marker();
        JsonNode saved = bo.http()
                .post("/v3/documents", Map.of("containerTag", REPOSITORY, "content", note))
                .expect(200)
                .json();
        bo.delivered(saved.path("id").asString());
        assertThat(saved.at("/memgate/keptPrivate").asString())
                .contains(words, away.name())
                .isEqualTo(resolution().path("reason").asString());
        assertThat(atHome.everything(REPOSITORY, note) + teammate.everything(REPOSITORY, note))
                .doesNotContain(note);
        assertThat(FakeUpstream.shared().requests(away.name() + ":"))
                .noneMatch(request -> request.isWrite() && request.contains(note));
        assertThat(bo.recall(REPOSITORY, note)).containsExactly(note);
        eventually(() -> assertThat(person.api().get("/api/me/calls").text()).contains("keptPrivate." + cause));
    }

    private JsonNode resolution() {
        return bo.http()
                .post("/self/resolution", Map.of("remote", REMOTE))
                .expect(200)
                .json();
    }

    private void join(Admin.TestTeam team, String role) {
        gateway.admin()
                .put(team.path() + "/members/" + person.id(), Map.of("role", role))
                .expect(200);
    }

    private static String choices(Admin.TestTeam team) {
        return "/api/me/teams/" + team.name() + "/repositories";
    }
}
