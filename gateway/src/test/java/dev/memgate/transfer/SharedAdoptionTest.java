package dev.memgate.transfer;

import static dev.memgate.transfer.AdoptionScene.GATEWAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.input.Json;
import dev.memgate.store.adopted.PersonalDocumentWatch;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Events;
import dev.memgate.testing.Fault;
import dev.memgate.testing.OldClient;
import dev.memgate.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SharedAdoptionTest {

    private final AdoptionScene scene = new AdoptionScene();
    private final String word = Agent.marker();
    private final String fact = "The build uses " + word;
    private final String secret = "In confidence " + word;
    private final OldClient old = OldClient.fresh("repo_old__").save("first", fact, Map.of("sm_scope", "project"));
    private final String tag = old.namespace();

    @Test
    void theTeamReadsItAndOnlyAnOwnerDeletesFromIt() {
        assertThat(scene.bob.everything(tag, word)).doesNotContain(fact);

        scene.share(old).expect(200);

        assertThat(scene.bob.recall(tag, word)).containsExactly(fact);
        assertThat(new AdoptionScene().ana.everything(tag, word)).doesNotContain(fact);
        assertThat(scene.team
                        .person("Pat", "reader")
                        .api()
                        .get(scene.team.path() + "/pools/repository:" + tag + "/memories")
                        .expect(200)
                        .text())
                .contains(fact);
        String document =
                "/v3/documents/" + scene.bob.list(tag).path(0).path("id").asString();
        scene.bob.http().delete(document).expect(403);
        assertThat(old.held()).containsExactly(fact);
        scene.owner.http().delete(document).expect(204);
        Agent.eventually(() -> assertThat(old.held()).isEmpty());
    }

    @Test
    void aPinnedTagIsSuggestedAndAnUnpinnedOneRefused() {
        var other = OldClient.fresh("notes_").save(fact);
        assertThat(scene.share(other).expect(409).text()).contains("pin it first");

        scene.team.policy(Map.of("pins", List.of(Map.of("pool", "notes", "tags", List.of(other.namespace())))));

        JsonNode listed = GATEWAY.admin()
                .get("/api/namespaces?q=" + other.namespace())
                .expect(200)
                .json();
        assertThat(listed.at("/namespaces/0/suggestions/0/pool").asString()).isEqualTo("shared:notes");
        scene.share(other).expect(200);
        assertThat(scene.ana.recall(other.namespace(), word)).containsExactly(fact);
    }

    @ParameterizedTest
    @CsvSource({"sm_scope,personal", "agent_scope,Personal", "sm_scope,user", "type,session_turn", "sessionId,1"})
    void onePersonalDocumentAnywhereRulesItOut(String key, String value) {
        IntStream.range(0, 110).forEach(i -> old.save("Before " + i));
        old.save(secret, Map.of(key, value));
        IntStream.range(0, 110).forEach(i -> old.save("After " + i));

        assertThat(scene.share(old).expect(409).text()).contains("1 of 222");
        assertThat(scene.bob.everything(tag, word)).doesNotContain(fact, secret);
    }

    @Test
    void aCheckThatCannotSeeEveryDocumentFails() {
        String oneOfTwo = """
                {"pagination": {"totalItems": 2}, "documents": [{"id": "a", "metadata": {}, "system":
                {"status": "done", "createdAt": "2026-01-01T00:00:00Z", "updatedAt": "2026-01-01T00:00:00Z"}}]}""";
        try (var fault = old.upstream().inject(Fault.reply(200, oneOfTwo).containing(tag))) {
            scene.share(old).expect(409);
        }
        try (var fault = old.upstream()
                .inject(Fault.reply(200, oneOfTwo.replace("metadata", "other")).containing(tag))) {
            scene.share(old).expect(503);
        }
        assertThat(scene.states()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "first,/v4/profile",
        "second,/v4/profile",
        "second,/v4/search",
        "first,/v3/documents/list",
        "second,/v4/memories/list"
    })
    void aTranscriptThatAnOldClientWritesLaterSuspendsIt(String id, String route) {
        IntStream.range(0, PersonalDocumentWatch.CHANGES_WATCHED).forEach(i -> old.save("Note " + i));
        scene.share(old).expect(200);

        old.save(id, secret, Agent.TRANSCRIPT);

        assertThat(scene.bob
                        .http()
                        .post(route, Map.of("containerTag", tag, "q", word, "includeContent", true, "limit", 100))
                        .text())
                .doesNotContain(secret);
        assertThat(scene.states()).containsExactly("suspended");
        assertThat(scene.bob.everything(tag, word)).doesNotContain(secret, fact);
        assertThat(Events.outline(GATEWAY, AuditSearchTerm.TEAM, scene.team.name()))
                .containsOnlyOnce("adoption.suspend ok");
    }

    @Test
    void laterNotesAreRecalledUntilSoManyCouldHideATranscript() {
        scene.share(old).expect(200);
        old.save("Later " + word);
        assertThat(scene.bob.recall(tag, word)).containsExactlyInAnyOrder(fact, "Later " + word);

        old.save(secret, Agent.TRANSCRIPT);
        IntStream.range(0, PersonalDocumentWatch.CHANGES_WATCHED).forEach(i -> old.save("Note " + i));

        assertThat(scene.bob
                        .http()
                        .post("/v4/profile", Map.of("containerTag", tag))
                        .text())
                .doesNotContain(secret);
        assertThat(scene.states()).containsExactly("suspended");
    }

    @Test
    void nothingIsShownWhileTheCheckCannotBeMade() {
        scene.share(old).expect(200);
        try (var fault = old.upstream().inject(Fault.status(503).containing(tag + "/list/documents"))) {
            scene.bob.http().post("/v4/profile", Map.of("containerTag", tag)).expect(503);
        }
        assertThat(scene.bob.recall(tag, word)).containsExactly(fact);
    }

    @Test
    void whatWasReadIsWithheldIfTheCheckFindsNoDocuments() {
        scene.share(old).expect(200);
        old.save(secret, Agent.TRANSCRIPT);
        String empty = """
                {"pagination": {"totalItems": 0}, "documents": []}""";

        try (var fault = old.upstream().inject(Fault.reply(200, empty).containing(tag + "/list/documents"))) {
            assertThat(scene.bob.everything(tag, word)).doesNotContain(secret, fact);
        }

        assertThat(scene.states()).containsExactly("active");
    }

    @Test
    void projectDocumentsAreEstimatedAndCopiedOnceWithoutThePersonalOnes() {
        var mixed = OldClient.fresh("repo_mixed__").save(secret, Agent.TRANSCRIPT);
        IntStream.range(10, 40).forEach(i -> mixed.save(word + " note number " + i + " is here."));
        Map<String, Object> body = Map.of("namespace", mixed.namespace());

        JsonNode estimate = GATEWAY.admin()
                .post(scene.team.path() + "/copies/estimate", body)
                .expect(200)
                .json();

        assertThat(estimate.path("personalDocuments").asInt()).isEqualTo(1);
        assertThat(estimate.path("tokens").asInt()).isEqualTo(30 * 40 / 4);
        assertThat(estimate.path("dollars").asDouble()).isBetween(0.00149, 0.00151);
        assertThat(copy(mixed)).containsExactly(19, 11);
        copy(mixed);
        Agent.eventually(
                () -> assertThat(scene.bob.recall(mixed.namespace(), word)).hasSize(30));
        assertThat(scene.bob.list(mixed.namespace()).findValuesAsString("content"))
                .hasSize(30)
                .allMatch(text -> text.length() == 40);
        assertThat(old.upstream().documentsContaining(secret)).hasSize(1);
    }

    @Test
    void aPersonalTagIsNotCopiedThoughItsDocumentsBearNoMark() {
        var personal = OldClient.fresh("user_project_").save(secret);

        GATEWAY.admin()
                .post(scene.team.path() + "/copies", Map.of("namespace", personal.namespace(), "tag", tag))
                .expect(409);

        assertThat(old.upstream().requests(personal.namespace())).isEmpty();
    }

    @Test
    void aNamespaceThatIsOneMembersIsNotCopied() {
        var hers = OldClient.fresh("notes_").save(secret);
        scene.giveAna(hers);
        int calls = old.upstream().requests(hers.namespace()).size();

        GATEWAY.admin()
                .post(scene.team.path() + "/copies", Map.of("namespace", hers.namespace(), "tag", tag))
                .expect(409);
        GATEWAY.admin()
                .post(scene.team.path() + "/copies/estimate", Map.of("namespace", hers.namespace()))
                .expect(409);

        assertThat(old.upstream().requests(hers.namespace())).hasSize(calls);
    }

    @Test
    void copyingAgainLeavesAloneWhatTheTeamHasDeletedOrEdited() {
        old.save(word + " is a leak");
        copy(old);
        Agent.eventually(() -> assertThat(scene.bob.recall(tag, word)).hasSize(2));
        for (JsonNode note : scene.bob.list(tag)) {
            String path = "/v3/documents/" + note.path("id").asString();
            boolean leak = note.path("content").asString().contains("leak");
            Reply reply = leak
                    ? scene.owner.http().delete(path)
                    : scene.owner.http().patch(path, Map.of("content", word + " is corrected"));
            assertThat(reply.status()).isIn(200, 204);
        }
        old.save(word + " is new");

        assertThat(copy(old)).containsExactly(1);
        Agent.eventually(() -> assertThat(scene.bob.recall(tag, word))
                .containsExactlyInAnyOrder(word + " is corrected", word + " is new"));
    }

    private List<Integer> copy(OldClient from) {
        List<Integer> copied = new ArrayList<>();
        for (JsonNode next = Json.object().stringNode("0"); !next.isNull(); ) {
            JsonNode step = GATEWAY.admin()
                    .post(scene.team.path() + "/copies", Map.of("namespace", from.namespace(), "cursor", next))
                    .expect(200)
                    .json();
            copied.add(step.path("copied").asInt());
            next = step.path("next");
        }
        return copied;
    }
}
