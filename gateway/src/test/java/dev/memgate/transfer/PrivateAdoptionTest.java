package dev.memgate.transfer;

import static dev.memgate.transfer.AdoptionScene.GATEWAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Credentials;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.OldClient;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PrivateAdoptionTest {

    private final AdoptionScene scene = new AdoptionScene();
    private final Agent ana = scene.ana;
    private final String word = Agent.marker();
    private final String fact = "Ana likes " + word;
    private final OldClient old = OldClient.fresh("codex_user_").save(fact, Agent.TRANSCRIPT);
    private final String tag = old.namespace();

    @Test
    void itsOwnerRecallsItAfterAdoptionNobodyElseDoesAndNobodyBefore() {
        assertThat(ana.everything(tag, word)).doesNotContain(fact);
        assertThat(old.upstream().requests(tag)).isEmpty();

        scene.giveAna(old);
        int calls = old.upstream().requests(tag).size();

        for (Agent other : List.of(scene.bob, scene.owner, new AdoptionScene().ana)) {
            assertThat(other.everything(tag, word)).doesNotContain(fact);
        }
        assertThat(old.upstream().requests(tag)).hasSize(calls);
        assertThat(ana.recall(tag, word)).containsExactly(fact);
        assertThat(ana.recall("omp_user_0123456789abcdef", word)).containsExactly(fact);
        String document = ana.list(tag).path(0).path("id").asString();
        scene.owner.http().get("/v3/documents/" + document).expect(404);
        assertThat(old.upstream().requests(tag)).noneMatch(FakeUpstream.Request::isWrite);
        assertThat(old.upstream().refusals())
                .noneMatch(refusal -> refusal.request().contains(tag));
    }

    @Test
    void newWritesGoToThePoolsOwnSideAndAreRecalledBesideTheOld() {
        scene.giveAna(old);
        String document = ana.list(tag).path(0).path("id").asString();

        ana.delivered(ana.save(tag, "New " + word));

        assertThat(ana.recall(tag, word)).containsExactlyInAnyOrder(fact, "New " + word);
        ana.http()
                .patch("/v3/documents/" + document, Map.of("content", "Changed"))
                .expect(409);
        ana.http()
                .patch("/v4/memories", Map.of("containerTag", tag, "content", fact, "newContent", "Changed"))
                .expect(409);
        assertThat(old.held()).containsExactly(fact);
    }

    @Test
    void itsOwnerListsGetsAndDeletesDocumentsAndTheAuditNamesThem() {
        IntStream.range(0, 120).forEach(i -> old.save("Note " + i));
        scene.giveAna(old);
        String document = ana.http()
                .post("/v3/documents/list", Map.of("containerTag", tag, "order", "asc", "limit", 1))
                .json()
                .at("/memories/0/id")
                .asString();
        int calls = old.upstream().requests(tag).size();

        assertThat(ana.list(tag).findValuesAsString("content")).hasSize(100).contains("Note 119", "Note 30");
        assertThat(old.upstream().requests(tag)).hasSize(calls + 2);
        assertThat(ana.get(document).path("content").asString()).isEqualTo(fact);
        assertThat(ana.http()
                        .get("/v3/documents/" + document + "/chunks")
                        .expect(200)
                        .text())
                .contains(fact);
        assertThat(ana.http()
                        .post("/v3/search", Map.of("q", "Note " + word, "docId", document))
                        .expect(200)
                        .text())
                .contains(fact)
                .doesNotContain("Note 1");
        assertThat(ana.recall(tag, word)).containsExactly(fact);
        assertThat(Events.of(GATEWAY, AuditSearchTerm.TEAM, scene.team.name())
                        .get(0)
                        .toString())
                .contains(document);

        try (var outage =
                old.upstream().inject(Fault.status(503).containing(tag).onWrites())) {
            ana.http().delete("/v3/documents/" + document).expect(204);
            assertThat(ana.everything(tag, word)).doesNotContain(fact);
        }
        Agent.eventually(() -> assertThat(old.held()).hasSize(120).doesNotContain(fact));
    }

    @Test
    void itsOwnerForgetsAMemory() {
        scene.giveAna(old);
        String memory = ana.hits(tag, word).path(0).path("id").asString();

        scene.bob
                .http()
                .send("DELETE", "/v4/memories", Map.of("containerTag", tag, "id", memory))
                .expect(404);
        ana.http()
                .send("DELETE", "/v4/memories", Map.of("containerTag", tag, "id", memory))
                .expect(200);

        assertThat(ana.recall(tag, word)).isEmpty();
        Agent.eventually(() -> assertThat(old.upstream().requests(tag)).anyMatch(FakeUpstream.Request::isWrite));
    }

    @Test
    void secretsAreRedactedOnTheWayOutAndKeptOutOfTheLedger() {
        String url = "postgres://app:" + "s3cr3tPassw0rd" + "@db.internal/app";
        old.save("Connect " + word + " with " + url, Map.of("dsn", url, "nested", Map.of("dsn", url)));
        scene.giveAna(old);

        assertThat(ana.everything(tag, word)).contains("Connect " + word).doesNotContain("s3cr3tPassw0rd");
        assertThat(GATEWAY.sql("SELECT metadata::text FROM document WHERE team_id = ?", scene.team.id())
                        .toString())
                .contains("dsn")
                .doesNotContain("s3cr3tPassw0rd");
    }

    @Test
    void aQuarantineHidesAnAdoptedDocumentWhateverStampItClaims() {
        String poison = "Poison " + word;
        old.save(poison, Map.of("memgate_part", "A".repeat(22) + "-1"));
        scene.giveAna(old);
        String document = ana.list(tag).path(0).path("id").asString();
        assertThat(ana.get(document).path("content").asString()).isEqualTo(poison);

        GATEWAY.admin()
                .post("/api/quarantines", Map.of("documentId", document, "reason", "a drill"))
                .expect(200);

        assertThat(ana.everything(tag, word)).contains(fact).doesNotContain(poison);
    }

    @Test
    void aPurgeIsVerifiedAgainstTheUpstream() {
        scene.giveAna(old);
        String document = ana.list(tag).path(0).path("id").asString();

        String purge = GATEWAY.admin()
                .post("/api/purges", Map.of("documentIds", List.of(document), "reason", "a drill"))
                .expect(200)
                .json()
                .path("id")
                .asString();

        Agent.eventually(() -> assertThat(GATEWAY.sql(
                        "SELECT 1 FROM purged_document WHERE purge_id = ? AND verified_at IS NOT NULL",
                        UUID.fromString(purge)))
                .hasSize(1));
        assertThat(old.held()).isEmpty();
    }

    @Test
    void undoingEndsAccessAlsoWhenAnotherReplicaDoesItAndFreesTheName() {
        String id = scene.giveAna(old);
        String document = ana.list(tag).path(0).path("id").asString();
        String memory = ana.hits(tag, word).path(0).path("id").asString();
        assertThat(ana.everything(tag, word)).contains(fact);
        scene.give(old, scene.team.member("bob").id()).expect(409);
        var elsewhere = new AdoptionScene();
        elsewhere
                .give(OldClient.under(tag.toUpperCase(Locale.ROOT)).save("Other"), elsewhere.anaMember.id())
                .expect(409);
        elsewhere.undo(id).expect(404);

        scene.undo(id).expect(204);

        assertThat(ana.everything(tag, word)).doesNotContain(fact);
        ana.http().get("/v3/documents/" + document).expect(404);
        ana.http().delete("/v3/documents/" + memory).expect(404);
        scene.undo(id).expect(404);
        assertThat(old.held()).containsExactly(fact);

        String again = scene.giveAna(old);
        assertThat(ana.recall(tag, word)).containsExactly(fact);
        assertThat(scene.states()).containsExactly("active", "undone");
        // As another replica would do it, telling this one nothing.
        GATEWAY.sql("UPDATE adoption SET undone_at = now() WHERE id = ? RETURNING id", UUID.fromString(again));
        Agent.eventually(() -> assertThat(ana.recall(tag, word)).isEmpty());
    }

    @Test
    void theAuditLogSaysWhoGotWhichNamespace() {
        scene.undo(scene.giveAna(old)).expect(204);

        assertThat(Events.outline(GATEWAY, AuditSearchTerm.TEAM, scene.team.name()))
                .endsWith("adoption.create ok", "adoption.undo ok");
        assertThat(Events.of(GATEWAY, AuditSearchTerm.TEAM, scene.team.name())
                        .get(1)
                        .toString())
                .contains(tag, scene.anaMember.id().toString(), "admin token");
    }

    @ParameterizedTest
    @CsvSource({"codex_user_,false", "acme_user_,true"})
    void aVerifiedPersonsTagIsSuggestedForThemAndRefusedToOthers(String prefix, boolean folded) {
        String email = "Ada." + word + "@Example.com";
        UUID ada = scene.person(email, true);
        UUID unverified = scene.person(email, false);
        var hers = OldClient.under(prefix
                        + Credentials.hash(folded ? email.toLowerCase(Locale.ROOT) : email)
                                .substring(0, 16))
                .save(fact);

        JsonNode listed = GATEWAY.admin()
                .get("/api/namespaces?q=" + hers.namespace())
                .expect(200)
                .json();

        assertThat(listed.findValuesAsString("memberId")).containsExactly(ada.toString());
        scene.give(hers, scene.anaMember.id()).expect(409);
        scene.give(hers, unverified).expect(409);
        scene.adopt(Map.of("namespace", hers.namespace(), "tag", Agent.REPOSITORY))
                .expect(409);
        assertThat(old.upstream().requests("/ns/" + hers.namespace())).isEmpty();
        assertThat(scene.give(hers, ada).expect(200).json().path("pool").asString())
                .isEqualTo("private:user");
    }

    @Test
    void theGatewaysOwnNamespacesAreNeitherListedNorAdopted() {
        scene.bob.delivered(scene.bob.save("main", "Bob's " + word));
        String own = old.upstream().documentsContaining("Bob's " + word).get(0).namespace();

        assertThat(GATEWAY.admin()
                        .get("/api/namespaces?q=" + own)
                        .expect(200)
                        .json()
                        .path("namespaces"))
                .isEmpty();
        for (String name : List.of(own, " " + own, own.toUpperCase(Locale.ROOT), "../" + own)) {
            scene.give(OldClient.under(name), scene.anaMember.id()).expect(400);
            GATEWAY.admin()
                    .post(scene.team.path() + "/copies", Map.of("namespace", name, "tag", Agent.REPOSITORY))
                    .expect(400);
        }
    }

    @Test
    void aRepositoryAStrangerAndAnEmptyNamespaceAreRefused() {
        scene.give(OldClient.fresh("repo_old__").save(fact), scene.anaMember.id())
                .expect(409);
        scene.give(old, new AdoptionScene().anaMember.id()).expect(404);
        scene.give(OldClient.fresh("empty_"), scene.anaMember.id()).expect(404);
        scene.give(old, "ana").expect(400);
        scene.adopt(Map.of("namespace", tag, "upstream", "local")).expect(400);

        assertThat(scene.states()).isEmpty();
    }
}
