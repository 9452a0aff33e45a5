package dev.memgate.access;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What teammates do and do not get of each other's writes. */
@ParameterizedClass
@ValueSource(strings = {"default", "local"})
class SharingTest {

    private static final String ANAS_PATH = "omp_project_e6ada38639c22e58";
    private static final String BOS_PATH = "codex_project_7bf0f62c5e0d60b6";

    private final String store;
    private final Admin.TestTeam team;
    private final Agent ana;
    private final Agent bo;
    private final String note = marker();
    private final String secret = marker();
    private final String both = note + " " + secret;

    SharingTest(String store) {
        this.store = store;
        team = Admin.of(Gateway.shared()).team(Map.of("store", store));
        ana = agent("ana", "member");
        bo = agent("bo", "member");
    }

    @Test
    void aPinnedProjectPoolSharesNotesAndTranscriptsOnlyOnceCapturesAreShared() {
        team.policy(Map.of("store", store, "projectPool", "work"));
        ana.delivered(ana.save(ANAS_PATH, note));
        ana.delivered(ana.save(ANAS_PATH, secret, Map.of("sm_capture_mode", "tool", "type", "conversation")));

        assertThat(bo.everything(BOS_PATH, both)).contains(note).doesNotContain(secret);
        assertThat(ana.recall(ANAS_PATH, both)).containsExactlyInAnyOrder(note, secret);

        team.policy(Map.of("store", store, "projectPool", "work", "captures", "shared"));
        String later = marker();
        ana.delivered(ana.save(ANAS_PATH, later, TRANSCRIPT));

        assertThat(bo.everything(BOS_PATH, later + " " + secret))
                .contains(later)
                .doesNotContain(secret);
    }

    @Test
    void everyMarkOfATranscriptOrOfPersonalScopeKeepsAWritePrivate() {
        List<Map<String, Object>> marks = List.of(
                Map.of("sm_capture_mode", "stop"),
                Map.of("sm_capture_mode", true),
                Map.of("type", "Session_Turn", "sm_scope", "project"),
                Map.of("sessionId", 7),
                Map.of("sessionKey", "agent:main"),
                Map.of("source", "openclaw"),
                Map.of("agent_scope", " Personal "),
                Map.of("sm_scope", "personal", "sm_capture_mode", "explicit"));
        List<String> ids =
                marks.stream().map(mark -> ana.save(REPOSITORY, secret, mark)).toList();
        ana.http()
                .post(
                        "/v4/conversations",
                        Map.of(
                                "conversationId",
                                "c",
                                "containerTags",
                                List.of(REPOSITORY),
                                "messages",
                                List.of(Map.of("role", "user", "content", secret))))
                .expect(200);
        ana.delivered("c");
        ana.delivered(ana.save(REPOSITORY, note, Map.of("source", "openclaw", "sm_capture_mode", "tool")));

        for (Agent teammate : List.of(bo, agent("olga", "owner"))) {
            assertThat(teammate.everything(REPOSITORY, both)).contains(note).doesNotContain(secret);
            ids.forEach(id -> teammate.http().get("/v3/documents/" + id).expect(404));
        }
        assertThat(ana.list(REPOSITORY)).hasSize(marks.size() + 2);
    }

    @Test
    void aScopeConditionPicksTheSideAndIsNotSentOn() {
        ana.delivered(ana.save(REPOSITORY, note));
        ana.delivered(ana.save(REPOSITORY, secret, Map.of("sessionId", "s")));

        Map.of("project", note, "personal", secret)
                .forEach((scope, expected) -> assertThat(ana.http()
                                .post(
                                        "/v4/search",
                                        Map.of(
                                                "containerTag",
                                                REPOSITORY,
                                                "q",
                                                both,
                                                "threshold",
                                                0,
                                                "filters",
                                                Map.of(
                                                        "AND",
                                                        List.of(Map.of(
                                                                "key",
                                                                "sm_scope",
                                                                "value",
                                                                scope,
                                                                "filterType",
                                                                "metadata")))))
                                .json()
                                .findValuesAsString("memory"))
                        .containsExactly(expected));
        assertThat(upstreamCalls()).noneMatch(request -> request.contains("sm_scope"));
    }

    @Test
    void tagsAndCustomIdsThatPeopleShareByAccidentStayApart() {
        for (String tag : List.of("omp_user_b5fc85e55755f9e0", "main", "sm_project_default")) {
            String anas = ana.delivered(ana.append(tag, "session_" + tag, secret));
            String bos = bo.delivered(bo.append(tag, "session_" + tag, note));

            assertThat(bos).isNotEqualTo(anas);
            assertThat(bo.everything(tag, both)).contains(note).doesNotContain(secret);
            bo.http().delete("/v3/documents/session_" + tag).expect(204);
            assertThat(ana.get(anas).path("content").asString()).isEqualTo(secret);
        }
    }

    @Test
    void pinningJoinsTagsAndNeitherPublishesNorHides() {
        ana.delivered(ana.save(ANAS_PATH, secret));
        team.policy(Map.of(
                "store",
                store,
                "pins",
                List.of(Map.of(
                        "pool",
                        "widgets",
                        "remotes",
                        List.of("https://github.com/ACME/widgets/"),
                        "tags",
                        List.of(ANAS_PATH, BOS_PATH)))));
        ana.delivered(ana.save(REPOSITORY, note));

        assertThat(bo.everything(BOS_PATH, both) + bo.everything(ANAS_PATH, both))
                .contains(note)
                .doesNotContain(secret);
        assertThat(ana.recall(ANAS_PATH, both)).containsExactlyInAnyOrder(note, secret);
    }

    @Test
    void aLinkHoldsForItsMemberAlone() {
        bo.delivered(bo.save(REPOSITORY, note));
        ana.http()
                .put("/hooks/links/" + ANAS_PATH, Map.of("remote", "git@github.com:acme/Widgets.git"))
                .expect(200);

        assertThat(ana.recall(ANAS_PATH, note)).containsExactly(note);
        assertThat(bo.recall(ANAS_PATH, note)).isEmpty();

        ana.http().delete("/hooks/links/" + ANAS_PATH).expect(204);
        assertThat(ana.recall(ANAS_PATH, note)).isEmpty();
    }

    @Test
    void aMemberChangesOnlyWhatTheyWroteAndAnOwnerAnythingShared() {
        String anas = ana.delivered(ana.save(REPOSITORY, note + " of ana"));
        String memory = bo.hits(REPOSITORY, note).at("/0/id").asString();
        long writes = upstreamWrites();

        for (Agent other : List.of(bo, agent("rita", "reader"))) {
            Client http = other.http();
            http.delete("/v3/documents/" + anas).expect(403);
            http.delete("/v3/documents/" + memory).expect(403);
            http.patch("/v3/documents/" + anas, Map.of("content", "x")).expect(403);
            http.patch("/v4/memories", Map.of("containerTag", REPOSITORY, "id", memory, "newContent", "x"))
                    .expect(403);
            http.delete("/v4/memories", Map.of("containerTag", REPOSITORY, "content", note + " of ana"))
                    .expect(404);
            http.post("/v4/memories/forget-matching", Map.of("containerTag", REPOSITORY, "query", note))
                    .expect(200);
            http.delete("/v3/documents/bulk", Map.of("containerTags", List.of(REPOSITORY)))
                    .expect(200);
        }

        assertThat(upstreamWrites()).isEqualTo(writes);
        assertThat(queued()).isEmpty();
        assertThat(ana.recall(REPOSITORY, note)).containsExactly(note + " of ana");
        agent("olga", "owner").http().delete("/v3/documents/" + anas).expect(204);
        assertThat(ana.recall(REPOSITORY, note)).isEmpty();
    }

    @Test
    void aReaderKeepsTheirCapturesAndSharesNothing() {
        team.policy(Map.of("store", store, "captures", "shared"));
        Agent rita = agent("rita", "reader");

        rita.http()
                .post("/v3/documents", Map.of("containerTag", REPOSITORY, "content", note))
                .expect(403);
        rita.delivered(rita.save(REPOSITORY, secret, TRANSCRIPT));

        assertThat(FakeUpstream.shared().requests(note)).isEmpty();
        assertThat(ana.recall(REPOSITORY, both)).isEmpty();
        assertThat(rita.recall(REPOSITORY, both)).containsExactly(secret);
    }

    @Test
    void aPatchCannotPutPrivateTextIntoASharedDocument() {
        String id = ana.delivered(ana.save(REPOSITORY, note));

        ana.http()
                .patch("/v3/documents/" + id, Map.of("content", secret, "metadata", TRANSCRIPT))
                .expect(409);

        assertThat(queued()).isEmpty();
        assertThat(FakeUpstream.shared().requests(secret)).isEmpty();
    }

    @Test
    void guidanceSteersASharedSideOnlyFromAnOwnerAndStampsCannotBeForged() {
        String steering = marker();
        Map<String, Object> forged = Map.of("MEMGATE_member", secret, "memgate_cli", secret);
        ana.delivered(ana.add(
                Map.of("containerTag", REPOSITORY, "content", "x", "entityContext", secret, "metadata", forged)));
        ana.delivered(ana.add(Map.of("containerTag", "main", "content", "x", "entityContext", note)));
        Agent olga = agent("olga", "owner");
        olga.delivered(olga.add(Map.of("containerTag", REPOSITORY, "content", "x", "entityContext", steering)));

        int sent = store.equals("local") ? 0 : 1;
        assertThat(FakeUpstream.shared().requests(secret)).isEmpty();
        assertThat(FakeUpstream.shared().requests(note)).hasSize(sent);
        assertThat(FakeUpstream.shared().requests(steering)).hasSize(sent);
    }

    private Agent agent(String name, String role) {
        return Agent.of(Gateway.shared(), team.member(name, role));
    }

    private List<Map<String, Object>> queued() {
        return Gateway.shared().sql("SELECT id FROM outbox WHERE team_id = ?", team.id());
    }

    private List<FakeUpstream.Request> upstreamCalls() {
        return FakeUpstream.shared().requests(team.name() + ":");
    }

    private long upstreamWrites() {
        return upstreamCalls().stream()
                .filter(request -> request.isWrite() && !request.contains("dryRun"))
                .count();
    }
}
