package dev.memgate.access;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No change that an owner makes to the policy shows them, or anybody, what was private. */
class PolicyChangeTest {

    private final Gateway gateway = Gateway.shared();
    private final Admin.TestTeam team = Admin.of(gateway).team(Map.of("limits", Map.of("recallBurst", 10_000)));
    private final Agent ana = Agent.of(gateway, team.member("ana"));
    private final Agent bo = Agent.of(gateway, team.member("bo"));
    private final String word = marker();

    @ParameterizedTest
    @ValueSource(strings = {REPOSITORY, "main"})
    void aConversationThatBeganInPrivateStaysThere(String tag) {
        String id = converse(tag, "old", word + " before");
        team.policy(Map.of("captures", "shared", "pins", List.of(Map.of("pool", "all", "tags", List.of("main")))));

        assertThat(converse(tag, "old", word + " before", word + " after")).isEqualTo(id);
        ana.delivered(id);
        ana.delivered(converse(tag, "new", word + " fresh"));

        assertThat(bo.everything(tag, word))
                .contains(word + " fresh")
                .doesNotContain(word + " before", word + " after");
        assertThat(ana.get(id).path("content").asString())
                .isEqualTo("user: %s before\nuser: %s after".formatted(word, word));
    }

    @Test
    void aSharedTranscriptTakesNoNewTextOnceCapturesArePrivate() {
        team.policy(Map.of("captures", "shared"));
        String id = ana.save(REPOSITORY, word + " before", TRANSCRIPT);
        team.policy(Map.of("captures", "private"));

        ana.http()
                .patch("/v3/documents/" + id, Map.of("content", word + " after"))
                .expect(409);

        assertThat(bo.get(id).path("content").asString()).isEqualTo(word + " before");
        Agent.of(gateway, team.member("cy", "owner"))
                .http()
                .patch("/v3/documents/" + id, Map.of("content", "Withdrawn"))
                .expect(200);
    }

    @Test
    void aTeamPatternTellsOwnersNothingOfPrivateText() {
        String earlier = ana.save(REPOSITORY, "I mean to " + word, TRANSCRIPT);
        team.policy(Map.of("guards", Map.of("patterns", List.of(Map.of("name", "guess", "pattern", word)))));

        assertThat(ana.get(earlier).toString()).contains("[REDACTED:guess]");
        ana.recall(REPOSITORY, "when to " + word);
        String later = ana.save(REPOSITORY, "I will " + word, TRANSCRIPT);

        assertThat(ana.get(later).at("/memgate/removed/secret:guess").asInt()).isOne();
        assertThat(audit()).doesNotContain("secret:guess");
        String note = ana.save(REPOSITORY, "We all " + word);
        assertThat(audit()).contains("removed.secret:guess");
        assertThat(bo.get(note).at("/memgate/removed")).isEmpty();
    }

    private String audit() {
        return gateway.admin()
                .get("/api/audit/events?team=" + team.name())
                .expect(200)
                .text();
    }

    private String converse(String tag, String id, String... turns) {
        List<Map<String, String>> messages = Stream.of(turns)
                .map(turn -> Map.of("role", "user", "content", turn))
                .toList();
        return ana.http()
                .post("/v4/conversations", Map.of("containerTag", tag, "conversationId", id, "messages", messages))
                .expect(200)
                .json()
                .path("id")
                .asString();
    }
}
