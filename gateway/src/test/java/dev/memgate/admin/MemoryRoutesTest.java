package dev.memgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.input.Json;
import dev.memgate.pool.TagKind;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MemoryRoutesTest {

    private static final Gateway GATEWAY = Gateway.shared();
    private static final String TAG = Agent.REPOSITORY;

    private final Admin.TestTeam team = Admin.of(GATEWAY).team("{\"projectPool\": \"widgets\"}");
    private final String pool = team.path() + "/pools/shared:widgets";
    private final String own = "/api/me/teams/" + team.name();
    private final Colleague ana = Colleague.join(team, "ana", "member");
    private final String word = Agent.marker();

    @Test
    void aTeammateSeesASharedNoteWithItsProvenanceButNotItsMetadataOrCustomId() {
        String id = ana.agent()
                .delivered(ana.agent()
                        .add(Map.of(
                                "containerTag",
                                TAG,
                                "content",
                                "Use " + word,
                                "customId",
                                "session-7",
                                "metadata",
                                Map.of("branch", "layoffs"))));
        Colleague ben = Colleague.join(team, "ben", "reader");

        JsonNode listed = ben.get(pool + "/memories");
        JsonNode whole = ben.get(team.path() + "/memories/" + id);
        JsonNode hit = ben.post(pool + "/search", Map.of("query", word)).at("/hits/0");

        assertThat(listed.at("/memories/0/text").asString()).isEqualTo("Use " + word);
        assertThat(listed.at("/memories/0/canDelete").asBoolean()).isFalse();
        assertThat(whole.at("/memory/writes/0/machine").asString()).isEqualTo("ana-laptop");
        assertThat(hit.path("documentId").asString()).isEqualTo(id);
        assertThat(hit.at("/write/member").asString()).isEqualTo("ana");
        assertThat("" + listed + whole + hit).doesNotContain("session-7", "layoffs");
        assertThat(ana.get(team.path() + "/memories/" + id).toString()).contains("session-7", "layoffs");
        assertThat(GATEWAY.admin()
                        .get("/api/audit/events?cli=console&member=" + ben.id() + "&document=" + id)
                        .json()
                        .path("events"))
                .hasSize(3);
    }

    @Test
    void privateTextReachesItsAuthorAlone() {
        String transcript = ana.agent().delivered(ana.agent().save(TAG, "I said " + word, Agent.TRANSCRIPT));
        String note = ana.agent().delivered(ana.agent().save("scratch", "I noted " + word));
        Colleague owner = Colleague.join(team, "olga", "owner");
        GATEWAY.admin()
                .put("/api/people/" + owner.id() + "/roles", "{\"roles\": [\"admin\", \"auditor\"]}")
                .expect(200);
        Map<String, String> query = Map.of("query", word);
        int upstreamRequests = FakeUpstream.shared().requests(word).size();

        Stream.of(
                        owner.api().get(pool + "/memories"),
                        owner.api().post(pool + "/search", query),
                        owner.api().get(own + "/memories"),
                        owner.api().get(own + "/memories?pool=shared:widgets"),
                        owner.api().post(own + "/search", Map.of("query", word, "pool", "private:tag:scratch")),
                        owner.api().get(own + "/export"))
                .forEach(reply -> assertThat(reply.expect(200).text()).doesNotContain(word, transcript, note));
        owner.api().get(team.path() + "/pools/private:tag:scratch/memories").expect(404);
        for (String id : List.of(transcript, note)) {
            owner.api().get(team.path() + "/memories/" + id).expect(404);
            owner.api().delete(team.path() + "/memories/" + id).expect(404);
        }

        assertThat(FakeUpstream.shared().requests(word)).hasSize(upstreamRequests);
        assertThat(ana.get(own + "/memories").path("memories").findValuesAsString("text"))
                .containsExactly("I noted " + word, "I said " + word);
        assertThat(ana.post(own + "/search", query).findValuesAsString("documentId"))
                .contains(transcript, note);
        assertThat(ana.get(own + "/pools").findValuesAsString("pool"))
                .containsExactly("private:tag:scratch", "shared:widgets");
    }

    @Test
    void anAdminOutsideTheTeamSeesCountsAndNoText() {
        String id = ana.agent().delivered(ana.agent().save(TAG, "Use " + word));
        Admin.TestTeam other = Admin.of(GATEWAY).team();
        Colleague admin = Colleague.join(other, "adam", "owner");
        GATEWAY.admin()
                .put("/api/people/" + admin.id() + "/roles", "{\"roles\": [\"admin\"]}")
                .expect(200);
        int upstreamRequests = FakeUpstream.shared().requests(word).size();

        assertThat(admin.get(pool).path("documents").asInt()).isOne();
        admin.api().get(pool + "/memories").expect(403);
        admin.api().post(pool + "/search", Map.of("query", word)).expect(403);
        admin.api().post(pool + "/memories", Map.of("text", word)).expect(403);
        admin.api().get(team.path() + "/memories/" + id).expect(403);
        admin.api().get(other.path() + "/memories/" + id).expect(404);
        admin.api().delete(other.path() + "/memories/" + id).expect(404);

        assertThat(FakeUpstream.shared().requests(word)).hasSize(upstreamRequests);
    }

    @Test
    void anAddedNoteIsScreenedAndReachesAgents() {
        JsonNode added = ana.post(pool + "/memories", Map.of("text", "Use " + word + " <private>my salary</private>"));
        String id = ana.agent().delivered(added.path("id").asString());

        assertThat(added.path("removals")).hasSize(1);
        assertThat(ana.agent().everything(TAG, word)).contains(word).doesNotContain("salary");
        assertThat(ana.get(team.path() + "/memories/" + id)
                        .at("/memory/writes/0/cli")
                        .asString())
                .isEqualTo("console");
    }

    @Test
    void readersAndFormerPoolsTakeNoNoteAndFormerPoolsStayReadable() {
        ana.agent().save(TAG, "Old note");
        Colleague reader = Colleague.join(team, "rita", "reader");

        reader.api().post(pool + "/memories", Map.of("text", word)).expect(403);
        ana.api()
                .post(team.path() + "/pools/repository:" + TAG + "/memories", Map.of("text", word))
                .expect(404);
        team.policy("{}");
        ana.api().post(pool + "/memories", Map.of("text", word)).expect(409);

        assertThat(reader.get(pool).path("former").asBoolean()).isTrue();
        assertThat(reader.get(pool + "/memories").path("total").asInt()).isOne();
        assertThat(FakeUpstream.shared().requests(word)).isEmpty();
        assertThat(Events.outline(GATEWAY, AuditSearchTerm.MEMBER, reader.id()))
                .containsOnlyOnce("document.add forbidden");
    }

    @Test
    void membersDeleteWhatTheyWroteAndOwnersAnySharedNote() {
        String first =
                team.path() + "/memories/" + ana.agent().delivered(ana.agent().save(TAG, "One " + word));
        String second =
                team.path() + "/memories/" + ana.agent().delivered(ana.agent().save(TAG, "Two " + word));

        Colleague.join(team, "ben", "member").api().delete(first).expect(403);
        assertThat(FakeUpstream.shared().documentsContaining(word)).hasSize(2);
        ana.api().delete(first).expect(204);
        Colleague.join(team, "olga", "owner").api().delete(second).expect(204);

        assertThat(ana.agent().recall(TAG, word)).isEmpty();
        assertThat(ana.get(pool).path("documents").asInt()).isZero();
    }

    @Test
    void anExportHoldsEveryPrivateMemoryInFullAndListsPage() {
        List<String> texts = IntStream.range(0, 55)
                .mapToObj(i -> "Note " + i + " word".repeat(200))
                .toList();
        texts.forEach(text -> ana.agent().save(TagKind.DEFAULT_TAG, text));
        ana.agent().save(TAG, "A shared note");

        List<JsonNode> lines = ana.api()
                .get(own + "/export")
                .expect(200)
                .text()
                .lines()
                .map(Json.MAPPER::readTree)
                .toList();
        JsonNode first = ana.get(own + "/memories");
        JsonNode second = ana.get(own + "/memories?cursor=" + first.path("next").asString());

        assertThat(lines).extracting(line -> line.path("text").asString()).isEqualTo(texts);
        assertThat(lines).allMatch(line -> line.path("complete").asBoolean());
        assertThat(first.path("memories")).hasSize(50);
        assertThat(second.path("memories")).hasSize(5);
        assertThat(second.path("next").isNull()).isTrue();
    }

    @Test
    void aSearchOfManyPrivatePoolsAsksTheLatestAndSaysSo() {
        List<String> ids = IntStream.range(0, 12)
                .mapToObj(i -> ana.agent().save("scratch-" + i, "Use " + word + " " + i))
                .toList();
        ids.forEach(ana.agent()::delivered);

        JsonNode found = ana.post(own + "/search", Map.of("query", word));

        assertThat(found.path("partial").asBoolean()).isTrue();
        assertThat(found.findValuesAsString("documentId")).hasSameElementsAs(ids.subList(2, 12));
    }

    @Test
    void ownCallsShowThePoolTheRuleWhatWasRemovedAndTheDelivery() {
        String id = ana.agent().delivered(ana.agent().save(TAG, "Use " + word + " <private>x</private>"));
        ana.agent().http().post("/v3/documents", "{}").expect(400);
        ana.post(pool + "/memories", Map.of("text", "From the browser"));
        Colleague.join(team, ana.id(), "member").agent().save(TAG, "From a namesake of the id");

        JsonNode calls = ana.get("/api/me/calls?action=document.add").path("calls");

        assertThat(calls.findValuesAsString("outcome")).containsExactly("invalid_request", "ok");
        assertThat(calls.at("/1/event/pools/0/rule").asInt()).isEqualTo(6);
        assertThat(calls.at("/1/removals")).hasSize(1);
        assertThat(calls.at("/1/deliveries/0/documentId").asString()).isEqualTo(id);
        assertThat(calls.at("/1/deliveries/0/state").asString()).isIn("delivered", "processed");
        assertThat(ana.get("/api/me/calls?action=document.add&limit=1")
                        .at("/calls/0/event/outcome")
                        .asString())
                .isEqualTo("invalid_request");
    }
}
