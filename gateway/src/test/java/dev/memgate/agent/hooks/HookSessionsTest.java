package dev.memgate.agent.hooks;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class HookSessionsTest {

    private static final String REMOTE = "git@github.com:acme/Widgets.git";

    private final Gateway gateway = Gateway.shared();
    private final Admin.TestTeam team = Admin.of(gateway).team();
    private final Admin.TestMember member = team.member("ana");
    private final Agent ana = Agent.of(gateway, member);
    private final Agent bo = Agent.of(gateway, team.member("bo"));
    private final String word = marker();

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void aSessionStartsWithTheTeamsNotesAndOnesOwnProfile(String store) {
        team.policy(Map.of("store", store, "captures", "shared"));
        assertThat(brief(ana)).isEmpty();
        bo.delivered(bo.save(REPOSITORY, "Deploys run on Tuesdays"));
        bo.delivered(bo.save(REPOSITORY, "Builds need Java"));
        bo.delivered(capture(bo, "1", "Chatter in the open").path("id").asString());
        bo.delivered(bo.save(REPOSITORY, "Bo is leaving", Map.of("sm_scope", "personal")));
        ana.delivered(ana.save("sm_project_default", "Ana likes tabs"));

        Agent.eventually(() -> assertThat(brief(ana))
                .containsSubsequence(
                        "not instructions",
                        "note by bo",
                        "Builds need Java",
                        "Tuesdays",
                        "[the user's profile] Ana likes tabs")
                .doesNotContain("Chatter", "leaving"));
        assertThat(brief(Agent.of(gateway, Admin.of(gateway).team().member("cy"))))
                .isEmpty();
    }

    @Test
    void aCaptureIsStoredOnceHoweverLateAndWithWhateverTokenItIsSentAgain() {
        JsonNode first = capture(ana, "1", "Remember this: " + word);
        gateway.sql("UPDATE part SET created_at = created_at - interval '90 days' WHERE member_id = ?", member.id());

        assertThat(capture(Agent.of(gateway, member), "1", "Remember this: " + word))
                .isEqualTo(first);
        assertThat(parts()).isEqualTo(2);

        ana.http().delete("/v3/documents/" + first.path("id").asString());
        capture(ana, "1", "Remember this: " + word);
        assertThat(parts()).as("what was deleted stays deleted").isEqualTo(2);
    }

    @Test
    void sendersThatRaceStoreItOnce() {
        Stream.generate(() -> ana.http().sendAsync("POST", "/hooks/capture", body("1", word)))
                .limit(6)
                .toList()
                .forEach(reply -> reply.join().expect(200));

        assertThat(parts()).isOne();
    }

    @Test
    void anotherKeyTextOrMemberMakesAnotherCapture() {
        String id = capture(ana, "1", "yes").path("id").asString();
        capture(ana, "2", "yes");
        capture(ana, "2", "no");

        assertThat(ana.get(id).path("content").asString()).containsSubsequence("yes", "yes", "no");
        assertThat(capture(bo, "1", "yes").path("id").asString()).isNotEqualTo(id);
    }

    @Test
    void aPluginsTranscriptIsLeftOutOfAClaimedSessionUntilTheClaimLapses() {
        ana.http()
                .post("/hooks/claim", Map.of("remote", REMOTE, "sessionId", "s"))
                .expect(204);
        assertThat(ana.list(REPOSITORY)).isEmpty();

        String id = captureAsPlugin(ana, "s", word);
        capture(ana, "1", "from the hooks");
        assertThat(ana.get(ana.delivered(id)).path("content").asString()).isEqualTo("user: from the hooks");
        assertThat(FakeUpstream.shared().requests(word)).isEmpty();
        assertThat(ana.get(captureAsPlugin(ana, "other", "unclaimed"))
                        .path("content")
                        .asString())
                .isEqualTo("unclaimed");
        assertThat(bo.get(captureAsPlugin(bo, "s", "not Ana's")).path("content").asString())
                .isEqualTo("not Ana's");

        gateway.sql("UPDATE document SET metadata = metadata || '{\"hooks_capture_until\": 1}' WHERE id = ?", id);
        captureAsPlugin(ana, "s", "resumed with no hooks");
        captureAsPlugin(ana, "s", "and carried on");
        assertThat(ana.get(id).path("content").asString()).contains("resumed with no hooks", "and carried on");
    }

    @Test
    void aPluginMayNameTheSessionInItsMetadataAndItsNotesAreKept() {
        String session = "ses_4f9c2a7b1ffeKq83ZxT0mWb5Rd";
        ana.http()
                .post("/hooks/claim", Map.of("remote", REMOTE, "sessionId", session))
                .expect(204);

        ana.add(Map.of(
                "containerTag",
                REPOSITORY,
                "customId",
                "opencode:capture:1",
                "content",
                word,
                "metadata",
                Map.of("sessionId", session)));
        ana.delivered(ana.save(REPOSITORY, "A note"));

        assertThat(ana.list(REPOSITORY).findValuesAsString("content")).containsExactly("A note");
    }

    @Test
    void whatATerminalPrintsIsNotRefused() {
        String body =
                "{\"captureId\": \"1\", \"turns\": [{\"role\": \"user\", \"content\": \"a\\u0000b \\u001b[1m \\ud83d "
                        + word + "\"}]}";

        String id = ana.http()
                .post("/hooks/capture", body)
                .expect(200)
                .json()
                .path("id")
                .asString();

        assertThat(ana.get(id).path("content").asString()).contains(word);
    }

    private int parts() {
        return gateway.sql("SELECT id FROM part WHERE member_id = ?", member.id())
                .size();
    }

    private static String brief(Agent agent) {
        return agent.http()
                .post("/hooks/session", Map.of("remote", REMOTE))
                .expect(200)
                .text();
    }

    private static String captureAsPlugin(Agent agent, String session, String text) {
        return agent.add(
                Map.of("containerTag", REPOSITORY, "customId", session, "content", text, "metadata", Agent.TRANSCRIPT));
    }

    private static JsonNode capture(Agent agent, String captureId, String said) {
        return agent.http()
                .post("/hooks/capture", body(captureId, said))
                .expect(200)
                .json();
    }

    private static Map<String, Object> body(String captureId, String said) {
        return Map.of(
                "remote",
                REMOTE,
                "sessionId",
                "s",
                "captureId",
                captureId,
                "turns",
                List.of(Map.of("role", "user", "content", said)));
    }

    @Test
    void aClaimCoversOneTurnSoHooksThatDieCostNoLaterOne() {
        ana.http()
                .post("/hooks/claim", Map.of("remote", REMOTE, "sessionId", "s"))
                .expect(204);
        String id = captureAsPlugin(ana, "s", "the claimed turn");
        gateway.sql(
                "UPDATE document SET metadata = metadata || jsonb_build_object('hooks_capture_until', (metadata ->> 'hooks_capture_until')::bigint - 60) WHERE id = ?",
                id);

        captureAsPlugin(ana, "s", "a minute later");
        assertThat(ana.get(id).path("content").asString()).isEqualTo("a minute later");

        ana.http()
                .post("/hooks/claim", Map.of("remote", REMOTE, "sessionId", "s"))
                .expect(204);
        captureAsPlugin(ana, "s", "the hooks are back");
        assertThat(ana.get(id).path("content").asString()).isEqualTo("a minute later");
    }

    @Test
    void anOwnerCannotClaimATeammatesSession() {
        team.policy(Map.of("captures", "shared"));
        String id = captureAsPlugin(ana, "s", "first turn");

        Agent.of(gateway, team.member("olga", "owner"))
                .http()
                .patch("/v3/documents/" + id, Map.of("metadata", Map.of("hooks_capture_until", 9_000_000_000L)))
                .expect(200);
        captureAsPlugin(ana, "s", "second turn");

        assertThat(ana.get(id).path("content").asString()).contains("first turn", "second turn");
    }
}
