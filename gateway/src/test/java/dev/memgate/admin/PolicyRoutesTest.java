package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.input.Json;
import dev.memgate.pool.TagKind;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PolicyRoutesTest {

    private static final Gateway GATEWAY = Gateway.shared();

    private final Admin.TestTeam team = Admin.of(GATEWAY).team();
    private final Admin.TestMember ana = team.member("ana");

    private JsonNode get(String path) {
        return GATEWAY.admin().get(team.path() + path).expect(200).json();
    }

    private Reply pin(String tag, String pool) {
        return GATEWAY.admin().post(team.path() + "/pins", Map.of("tag", tag, "pool", pool));
    }

    @Test
    void anUnpinnedTagIsListedWithItsUsersUntilItIsPinned() {
        Agent writer = Agent.of(GATEWAY, ana);
        Agent reader = Agent.of(GATEWAY, team.member("ben"));
        writer.save("<b>notes</b>", "Private so far");
        writer.save(Agent.REPOSITORY, "Shared");
        writer.save(TagKind.DEFAULT_TAG, "Personal");
        reader.recall("<b>notes</b>", "anything");

        Agent.eventually(() -> {
            JsonNode tags = get("/unpinned-tags").path("tags");
            assertThat(tags.findValuesAsString("tag")).containsExactly("<b>notes</b>");
            assertThat(tags.findValuesAsString("name")).containsExactly("ana", "ben");
            assertThat(List.of(tags.at("/0/reads").asInt(), tags.at("/0/writes").asInt()))
                    .containsExactly(1, 1);
        });
        assertThat(get("/unpinned-tags?q=other").path("tags")).isEmpty();

        pin("<b>notes</b>", " Notes ").expect(200);
        String word = Agent.marker();
        writer.delivered(writer.save("<b>notes</b>", word));

        assertThat(get("/unpinned-tags").path("tags")).isEmpty();
        assertThat(reader.recall("<b>notes</b>", word)).contains(word);
    }

    @Test
    void pinsMadeAtOnceAllHoldAndBadOnesChangeNothing() {
        IntStream.range(0, 6)
                .mapToObj(i ->
                        GATEWAY.admin().sendAsync("POST", team.path() + "/pins", Map.of("tag", "t" + i, "pool", "p")))
                .toList()
                .forEach(reply -> reply.join().expect(200));

        pin("t0", "p").expect(200);
        pin("t0", "other").expect(409);
        pin(TagKind.DEFAULT_TAG, "p").expect(400);
        pin("t9", "no spaces").expect(400);

        assertThat(get("").at("/policy/pins/0/tags")).hasSize(6);
        assertThat(get("").path("policyVersion").asInt()).isEqualTo(7);
    }

    @Test
    void aPreviewSaysWhoGainsAndLosesAPoolAndSavesNothing() {
        pin("notes", "old").expect(200);
        Agent.of(GATEWAY, ana).recall("notes", "anything");
        Agent.of(GATEWAY, team.member("ben")).recall(Agent.REPOSITORY, "anything");

        Agent.eventually(() -> assertThat(GATEWAY.admin()
                        .post(team.path() + "/policy/preview", "{\"policy\": {\"projectPool\": \"all\"}}")
                        .expect(200)
                        .json()
                        .path("moves"))
                .extracting(move -> "%s: %s to %s, %s"
                        .formatted(
                                move.at("/members/0/name").asString(),
                                move.path("from").asString(),
                                move.path("to").asString(),
                                move.path("fromStillRead")))
                .containsExactly(
                        "ben: repository:" + Agent.REPOSITORY + " to shared:all, true",
                        "ana: shared:old to private:tag:notes, false"));
        assertThat(get("").at("/policy/projectPool").isNull()).isTrue();
        GATEWAY.admin()
                .post(team.path() + "/policy/preview", "{\"policy\": {\"store\": \"none\"}}")
                .expect(400);
    }

    @Test
    void theHistoryKeepsEachVersionWithItsAuthor() {
        Client owner = team.person("Olga", "owner").api();
        owner.put(team.path(), "{\"policy\": {\"captures\": \"shared\"}}").expect(200);
        team.policy("{\"captures\": \"shared\"}");

        JsonNode history = get("/policy/history");

        assertThat(history.findValuesAsString("changedBy")).containsExactly("Olga", "admin token");
        assertThat(history.findValuesAsString("captures")).containsExactly("shared", "private");
    }

    @ParameterizedTest
    @CsvSource({"member,private", "member,shared", "reader,shared"})
    void theTesterAgreesWithWhatAWriteDoes(String role, String captures) {
        team.policy(Map.of("captures", captures, "pins", List.of(Map.of("pool", "p", "tags", List.of("pinned")))));
        Admin.TestMember member = team.member("ben", role);
        Agent agent = Agent.of(GATEWAY, member);

        for (String tag : List.of("pinned", "loose", Agent.REPOSITORY, TagKind.DEFAULT_TAG)) {
            JsonNode said = get("/resolution?memberId=" + member.id() + "&tag=" + tag);
            JsonNode done = Events.of(GATEWAY, AuditSearchTerm.DOCUMENT, agent.save(tag, "A turn", Agent.TRANSCRIPT))
                    .get(0)
                    .at("/pools/0");
            int noteStatus = agent.http()
                    .post("/v3/documents", Map.of("containerTag", tag, "content", "A note"))
                    .status();

            assertThat(said.path("pool")).isEqualTo(done.path("pool"));
            assertThat(said.path("rule")).isEqualTo(done.path("rule"));
            assertThat(said.path("transcripts").asString().equals("shared"))
                    .isEqualTo(done.path("shared").asBoolean());
            assertThat(said.path("notes").asString().equals("refused")).isEqualTo(noteStatus == 403);
        }
    }

    @Test
    void aMemberTriesTagsOnlyAsThemselves() {
        Client ben = team.person("Ben", "member").api();

        assertThat(ben.get(team.path() + "/resolution")
                        .expect(200)
                        .json()
                        .path("rule")
                        .asInt())
                .isOne();
        ben.get(team.path() + "/resolution?memberId=" + ana.id()).expect(403);
        GATEWAY.admin()
                .get(team.path() + "/resolution?memberId=" + UUID.randomUUID())
                .expect(404);
        GATEWAY.admin().get(team.path() + "/resolution").expect(400);
    }

    @Test
    void aPolicyInTheTeamsFileIsMarkedAndReadOnly(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("teams.yaml"), """
                teams:
                  fixed:
                    members: [{email: a@example.com}, {group: testers}, {group: builders, role: owner}]
                    policy: {projectPool: all}
                  loose:
                """);
        try (var gateway = Gateway.start(Map.of("MEMGATE_TEAMS_FILE", file.toString()))) {
            Client admin = gateway.admin();

            assertThat(admin.get("/api/teams").json().findValuesAsString("managedByTeamsFile"))
                    .containsExactly("true", "false");
            admin.put("/api/teams/Fixed", "{}").expect(409);
            admin.post("/api/teams/fixed/pins", Map.of("tag", "t", "pool", "p")).expect(409);
            admin.put("/api/teams/loose", "{}").expect(200);
            assertThat(admin.get("/api/teams/fixed/policy/history").json().findValuesAsString("changedBy"))
                    .containsExactly("teams file");
            assertThat(admin.get("/api/teams/fixed/role-rules").json().findValuesAsString("value"))
                    .containsExactly("builders", "testers", "a@example.com");
            assertThat(admin.get("/api/teams/fixed/role-rules?limit=1&cursor=1").json())
                    .isEqualTo(Json.MAPPER.readTree("""
                    {"rules": [{"kind": "group", "value": "testers", "role": "member"}], "next": "2"}"""));
            assertThat(admin.get("/api/teams/loose/role-rules").json().path("rules"))
                    .isEmpty();
        }
    }
}
