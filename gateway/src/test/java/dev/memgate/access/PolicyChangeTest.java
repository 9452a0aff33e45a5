package dev.memgate.access;

import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.TRANSCRIPT;
import static dev.memgate.testing.Agent.eventually;
import static dev.memgate.testing.Agent.marker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
        String id = ana.converse(tag, "old", word + " before");
        team.policy(Map.of("captures", "shared", "pins", List.of(Map.of("pool", "all", "tags", List.of("main")))));

        assertThat(ana.converse(tag, "old", word + " before", word + " after")).isEqualTo(id);
        ana.delivered(id);
        ana.delivered(ana.converse(tag, "new", word + " fresh"));

        assertThat(bo.everything(tag, word))
                .contains(word + " fresh")
                .doesNotContain(word + " before", word + " after");
        assertThat(ana.get(id).path("content").asString())
                .isEqualTo("user: %s before\nuser: %s after".formatted(word, word));
    }

    @ParameterizedTest
    @ValueSource(strings = {"kept", "deleted", "quarantined", "purged"})
    void aResentTranscriptStaysPrivateWhateverBecameOfIt(String fate) {
        List<String> ids = List.of(
                ana.delivered(ana.converse(REPOSITORY, "talk", word + " before")),
                ana.delivered(send("log", word + " before", TRANSCRIPT)));
        for (String id : ids) {
            switch (fate) {
                case "deleted" -> ana.http().delete("/v3/documents/" + id).expect(204);
                case "quarantined" ->
                    team.api()
                            .post("/api/quarantines", Map.of("documentId", id, "reason", "Odd"))
                            .expect(200);
                case "purged" ->
                    team.api()
                            .post("/api/purges", Map.of("documentIds", List.of(id), "reason", "Odd"))
                            .expect(200);
                default -> ana.get(id);
            }
        }
        team.policy(Map.of("captures", "shared"));

        ana.converse(REPOSITORY, "talk", word + " before", word + " after");
        send("log", word + " before\n" + word + " after", TRANSCRIPT);

        assertNothingIsShared();
    }

    @ParameterizedTest
    @ValueSource(strings = {"member", "reader"})
    void anUnmarkedAppendToATranscriptIsPartOfIt(String role) {
        team.member("ana", role);
        String id = send("log", word + " before", TRANSCRIPT);

        assertThat(ana.delivered(send("log", word + " after", Map.of()))).isEqualTo(id);
        assertThat(ana.get(id).path("content").asString()).contains("before", "after");
        assertNothingIsShared();
    }

    @Test
    void whatWasAppendedToASharedTranscriptWhileCapturesWerePrivateStaysPrivate() {
        team.policy(Map.of("captures", "shared"));
        send("log", word + " before", TRANSCRIPT);
        team.policy(Map.of("captures", "private"));

        ana.delivered(send("log", word + " after", Map.of()));
        team.policy(Map.of("captures", "shared"));
        ana.delivered(send("log", word + " before\n" + word + " after\nAnd more", TRANSCRIPT));

        assertThat(bo.everything(REPOSITORY, word)).contains("before").doesNotContain(word + " after");
    }

    @Test
    void anUnmarkedAppendInTheSameBatchIsPrivate() {
        ana.http()
                .post(
                        "/v3/documents/batch",
                        Map.of(
                                "containerTag",
                                REPOSITORY,
                                "documents",
                                List.of(
                                        Map.of("customId", "log", "content", word + " before", "metadata", TRANSCRIPT),
                                        Map.of("customId", "log", "content", word + " after"))))
                .expect(200);

        assertNothingIsShared();
    }

    @Test
    void anAppendThatWasPlacedBeforeItsTranscriptCommittedIsPlacedAgain() throws SQLException {
        ana.save(REPOSITORY, "Makes the private side", TRANSCRIPT);
        CompletableFuture<String> transcript;
        CompletableFuture<String> append;
        try (Connection holder = gateway.connection()) {
            // The transcript takes its custom id's lock and then waits here, and the append waits for that lock.
            holder.setAutoCommit(false);
            holder.createStatement().execute("SELECT FROM write_usage WHERE team_id = '" + team.id() + "' FOR UPDATE");
            transcript = sendLarge(word + " before", TRANSCRIPT);
            awaitWaitingFor("transactionid");
            append = sendLarge(word + " after", Map.of());
            awaitWaitingFor("advisory");
        }

        assertThat(append.join()).isEqualTo(transcript.join());
        assertNothingIsShared();
    }

    @Test
    void aSharedTranscriptCannotBePatchedWithTurnsThatWerePrivateMeanwhile() {
        team.policy(Map.of("captures", "shared"));
        String shared = send("log", "The start", TRANSCRIPT);
        team.policy(Map.of("captures", "private"));
        send("log", word + " private", TRANSCRIPT);
        team.policy(Map.of("captures", "shared"));

        ana.http()
                .patch("/v3/documents/" + shared, Map.of("content", "The start\n" + word + " patched"))
                .expect(409);

        assertThat(FakeUpstream.shared().requests(word + " patched")).isEmpty();
    }

    @Test
    void pinningATagDoesNotPublishANoteThatIsSentAgain() {
        ana.append("main", "notes", word + " before");
        ana.append("main", "notes", word + " between");
        team.policy(Map.of("pins", List.of(Map.of("pool", "all", "tags", List.of("main")))));

        ana.delivered(ana.append("main", "notes", word + " before\n" + word + " between\n" + word + " after"));
        ana.delivered(ana.add(Map.of(
                "containerTag",
                "main",
                "customId",
                "notes",
                "content",
                word + " fresh",
                "metadata",
                Map.of("sm_scope", "project"))));

        assertThat(bo.everything("main", word)).contains("fresh").doesNotContain(word + " before");
    }

    private String send(String customId, String content, Map<String, Object> metadata) {
        return ana.add(
                Map.of("containerTag", REPOSITORY, "customId", customId, "content", content, "metadata", metadata));
    }

    /** Too large to share a transaction with other calls. */
    private CompletableFuture<String> sendLarge(String content, Map<String, Object> metadata) {
        return ana.http()
                .sendAsync(
                        "POST",
                        "/v3/documents",
                        Map.of(
                                "containerTag",
                                REPOSITORY,
                                "customId",
                                "log",
                                "content",
                                content + " filler".repeat(10_000),
                                "metadata",
                                metadata))
                .thenApply(reply -> reply.expect(200).json().path("id").asString());
    }

    private void awaitWaitingFor(String lock) {
        eventually(() -> assertThat(gateway.sql(
                        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = ?", lock))
                .isNotEmpty());
    }

    private void assertNothingIsShared() {
        assertThat(bo.everything(REPOSITORY, word)).doesNotContain(word + " ");
        assertThat(gateway.sql(
                        "SELECT d.id FROM document d JOIN side s ON s.id = d.side_id WHERE d.team_id = ? AND s.member_id IS NULL",
                        team.id()))
                .isEmpty();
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
}
