package dev.memgate.personal;

import static dev.memgate.personal.Scene.GATEWAY;
import static dev.memgate.testing.Agent.REPOSITORY;
import static dev.memgate.testing.Agent.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.audit.Verdict;
import dev.memgate.identity.Admission;
import dev.memgate.identity.SignInLinks;
import dev.memgate.report.CallTally;
import dev.memgate.team.Members;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Fault;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.OldClient;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ErasureTest {
    private static final Map<String, String> KEEP = Map.of("reason", "Left", "sharedMemories", "keep");

    private final FakeUpstream upstream = FakeUpstream.shared();
    private final Client admin = GATEWAY.admin();

    @ParameterizedTest
    @ValueSource(strings = {"default", "local"})
    void nothingOfThemIsLeftButTheAuditChainAndTheNotesThatWereKept(String store) {
        var scene = new Scene(store);
        String path = "omp_project_" + scene.surname.substring(1, 15) + "00";
        OldClient old = OldClient.fresh("codex_user_").save("From before " + scene.secret);
        admin.post(
                        scene.team.path() + "/adoptions",
                        Map.of("namespace", old.namespace(), "memberId", scene.leaving.personId()))
                .expect(200);
        scene.ana.delivered(scene.ana.save("diary-" + scene.surname, scene.secret));
        scene.ana
                .http()
                .put("/hooks/links/" + path, Map.of("remote", "git@example.com:a/b.git"))
                .expect(200);
        scene.browser
                .api()
                .put(scene.team.path(), Map.of("policy", Map.of("store", store, "userPool", "all")))
                .expect(200);
        scene.browser
                .api()
                .post("/api/quarantines", Map.of("documentId", scene.transcript, "reason", "Mine"))
                .expect(200);
        admin.post(
                        scene.team.path() + "/private-looks",
                        Map.of("documentId", scene.transcript, "reason", scene.name + " asked"))
                .expect(200);
        GATEWAY.bean(CallTally.class).settle().block();
        String[] canaries = {scene.surname, scene.machine, scene.secret, path, old.namespace()};
        assertThat(scene.leaving.tablesHolding(canaries))
                .contains("member", "token", "token_client", "part", "document", "pool", "side", "adoption")
                .contains("tag_link", "tag_use", "policy_version", "quarantine", "private_look");

        scene.leaving.erase("keep").expect(200);

        assertThat(Admission.on(GATEWAY, scene.token)).isEqualTo("token_revoked");
        scene.browser.withCookies(GATEWAY.url()).get("/api/me").expect(401);
        scene.leaving.finish();
        assertThat(scene.leaving.tablesHolding(canaries)).isEmpty();
        assertThat(upstream.documents().toString()).doesNotContain(canaries);
        assertThat(scene.seenByBo())
                .contains("deploys run on Tuesdays", "Bo's note", "Bo's transcript")
                .doesNotContain(canaries);
        assertThat(Events.outline(GATEWAY, AuditSearchTerm.DOCUMENT, scene.leaving.personId()))
                .endsWith("person.erase ok", "erasure.finish ok");
        assertThat(Events.of(GATEWAY, AuditSearchTerm.MEMBER, scene.leaving.personId())
                        .toString())
                .as("what the docs say stays")
                .contains(scene.surname, scene.machine)
                .doesNotContain(scene.secret);
    }

    @Test
    void aRepeatCanDeleteTheirSharedNotesTooAndTheChainStillVerifies() {
        var scene = new Scene("default");
        scene.leaving.erase("keep").expect(200);
        scene.leaving.finish();

        scene.leaving.erase("delete").expect(200);
        JsonNode again = scene.leaving.erase("keep").expect(200).json();
        scene.leaving.finish();

        assertThat(again.path("sharedMemories").asString()).isEqualTo("delete");
        assertThat(upstream.documentsContaining(scene.topic))
                .map(FakeUpstream.Document::content)
                .containsExactlyInAnyOrder(scene.topic + " is Bo's note", scene.topic + " is Bo's transcript");
        assertThat(scene.seenByBo()).contains("Bo's note", "Bo's transcript").doesNotContain("Tuesdays");
        Verdict.of(admin.get("/api/audit/export").expect(200).bytes()).passes();
    }

    @Test
    void queuedAndDeadCapturesAreDroppedAndAnOutageOnlyDelaysIt() {
        var scene = new Scene("default");
        try (var refusal = upstream.inject(Fault.refusesDocument().containing(scene.secret))) {
            scene.ana.save("own", "refused " + scene.secret);
            eventually(() -> assertThat(admin.get(scene.team.path() + "/dead-letters")
                            .json()
                            .path("deadLetters"))
                    .hasSize(1));
        }
        try (var outage = upstream.inject(Fault.status(503).onWrites().containing(scene.team.name() + ":"))) {
            scene.ana.save("own", "queued " + scene.secret);
            scene.leaving.erase("delete").expect(200);

            eventually(() -> {
                assertThat(scene.leaving.turn().path("state").asString()).isEqualTo("erasing");
                assertThat(GATEWAY.sql(
                                "SELECT id FROM outbox WHERE team_id = ? AND payload IS NOT NULL", scene.team.id()))
                        .isEmpty();
            });
            assertThat(upstream.documentsContaining(scene.secret)).hasSize(1);
            assertThat(scene.seenByBo()).doesNotContain("Tuesdays");
        }
        // The store's "not found" counts only a minute after text may have left for it.
        eventually(() -> {
            GATEWAY.sql("UPDATE outbox SET sent_at = NULL, due_at = now() WHERE team_id = ?", scene.team.id());
            assertThat(scene.leaving.turn().path("state").asString()).isEqualTo("done");
        });

        assertThat(upstream.documentsContaining(scene.secret)).isEmpty();
        assertThat(GATEWAY.sql("SELECT id FROM outbox WHERE team_id = ?", scene.team.id()))
                .isEmpty();
    }

    @Test
    void aStoreThatOnlySaysItDeletedKeepsTheErasureOpenUntilItIsRepeated() {
        var scene = new Scene("default");
        try (var lie = upstream.inject(Fault.reply(200, "{\"count\": 1, \"errors\": []}")
                .on(request -> request.method().equals("DELETE") && request.contains(scene.transcript)))) {
            scene.leaving.erase("keep").expect(200);
            eventually(() -> {
                scene.leaving.turn();
                assertThat(GATEWAY.sql(
                                "SELECT 1 FROM purged_document WHERE document_id = ? AND held_parts > 0",
                                scene.transcript))
                        .hasSize(1);
            });
        }
        assertThat(scene.leaving.turn().path("state").asString()).isEqualTo("erasing");

        scene.leaving.erase("keep").expect(200);
        scene.leaving.finish();

        assertThat(upstream.documentsContaining(scene.secret)).isEmpty();
    }

    @Test
    void whatAnOldClientWroteAfterTheAdoptionGoesToo() {
        var scene = new Scene("default");
        OldClient old = OldClient.fresh("codex_user_").save("Before the adoption");
        admin.post(
                        scene.team.path() + "/adoptions",
                        Map.of("namespace", old.namespace(), "memberId", scene.leaving.personId()))
                .expect(200);
        old.save("After it");

        scene.leaving.erase("keep").expect(200);
        scene.leaving.finish();

        assertThat(old.held()).isEmpty();
    }

    @Test
    void aTeammatesNoteThatTheyEditedStaysStanding() {
        var scene = new Scene("default");
        String note =
                scene.team.path() + "/memories/" + scene.bo.delivered(scene.bo.save(REPOSITORY, "Never force-push"));
        Client owner = scene.browser.api();
        owner.put(note, Map.of("text", "Never force-push to main", "version", 1))
                .expect(200);
        owner.put(note + "/standing", "{}").expect(204);

        scene.leaving.erase("delete").expect(200);
        scene.leaving.finish();

        assertThat(scene.bo
                        .http()
                        .post("/hooks/session", Map.of("tag", REPOSITORY))
                        .expect(200)
                        .text())
                .contains("[standing note]", "Never force-push to main");
    }

    @Test
    void importedNotesAndInvitationsLoseTheirNameAndKeepALongerOne() {
        var scene = new Scene("default");
        Admin.TestTeam other = Admin.of(GATEWAY).team();
        String somebodyElse = scene.name + " Costa with codex on a-laptop";
        other.person(Admin.unique("Olga"), "owner")
                .api()
                .post(other.path() + "/import?tag=" + REPOSITORY, """
                        {"text": "Hers", "importedFrom": "%s with codex on a-laptop"}
                        {"text": "Not hers", "importedFrom": "%s"}""".formatted(scene.name, somebodyElse))
                .expect(200);
        admin.post(other.path() + "/invitations", Map.of("label", "For " + scene.name))
                .expect(200);

        scene.leaving.erase("keep").expect(200);

        assertThat(GATEWAY.sql("SELECT byline FROM imported_document WHERE strpos(byline, ?) > 0", scene.surname))
                .containsExactly(Map.of("byline", somebodyElse));
        assertThat(admin.get(other.path() + "/invitations").text()).doesNotContain(scene.surname);
    }

    @Test
    void aNamespaceWhoseAdoptionWasUndoneIsLeftAlone() {
        Admin.TestTeam team = Admin.of(GATEWAY).team();
        var leaving =
                new Leaving(GATEWAY, team.person(Admin.unique("Ana"), "member").id());
        OldClient old = OldClient.fresh("codex_user_").save("Somebody else's");
        JsonNode mistake = admin.post(
                        team.path() + "/adoptions",
                        Map.of("namespace", old.namespace(), "memberId", leaving.personId()))
                .json();
        admin.delete(team.path() + "/adoptions/" + mistake.path("id").asString())
                .expect(204);

        leaving.erase("delete").expect(200);
        leaving.finish();

        assertThat(old.held()).containsExactly("Somebody else's");
        assertThat(upstream.requests(old.namespace())).noneMatch(FakeUpstream.Request::isWrite);
    }

    @Test
    void aRefusedRequestChangesNothing() {
        var scene = new Scene("default");
        String path = scene.leaving.path();
        admin.put("/api/people/" + scene.leaving.personId() + "/roles", Map.of("roles", List.of("admin")))
                .expect(200);

        assertThat(scene.browser.api().put(path, KEEP).expect(409).text()).contains("another admin");
        admin.put(path, Map.of("reason", "Left")).expect(400);
        admin.put(path, Map.of("reason", " ", "sharedMemories", "keep")).expect(400);
        admin.put(path, Map.of("reason", "Left", "sharedMemories", true)).expect(400);
        admin.put("/api/people/" + scene.team.member("bo").id() + "/erasure", KEEP)
                .expect(404);

        admin.get(path).expect(404);
        assertThat(scene.ana.everything(REPOSITORY, scene.topic)).contains(scene.secret);
        assertThat(upstream.requests(scene.transcript))
                .noneMatch(request -> request.method().equals("DELETE"));
    }

    @Test
    void anErasedPersonCannotBeGivenAccessAgain() {
        Admin.TestTeam team = Admin.of(GATEWAY).team();
        var leaving =
                new Leaving(GATEWAY, team.person(Admin.unique("Ana"), "member").id());
        leaving.erase("keep").expect(200);

        admin.delete("/api/people/" + leaving.personId() + "/suspension").expect(404);
        admin.put("/api/people/" + leaving.personId() + "/roles", Map.of("roles", List.of("admin")))
                .expect(404);
        admin.put(team.path() + "/members/" + leaving.personId(), "{}").expect(404);
    }

    @Test
    void theLastActiveAdminStaysEvenWhenTwoEraseEachOtherAndSoDoesTheBuiltInOne() {
        try (Gateway gateway = Gateway.start(Map.of())) {
            Admin.TestTeam team = Admin.of(gateway).team();
            List<Browser> admins = List.of(team.person("Ana", "member"), team.person("Bo", "member"));
            List<String> ids = admins.stream().map(Browser::id).toList();
            ids.forEach(id -> gateway.admin().put("/api/people/" + id + "/roles", Map.of("roles", List.of("admin"))));
            List<Client> apis = admins.stream().map(Browser::api).toList();

            var first = apis.get(0).sendAsync("PUT", new Leaving(gateway, ids.get(1)).path(), KEEP);
            var second = apis.get(1).sendAsync("PUT", new Leaving(gateway, ids.get(0)).path(), KEEP);

            assertThat(List.of(first.join().status(), second.join().status())).containsOnlyOnce(200);
            String survivor = ids.get(first.join().status() == 200 ? 0 : 1);
            assertThat(new Leaving(gateway, survivor).erase("keep").expect(409).text())
                    .contains("last active admin");
            gateway.bean(SignInLinks.class).forAdministrator().block();
            Client lastAdmin = apis.get(ids.indexOf(survivor));
            assertThat(lastAdmin
                            .put("/api/people/" + survivor + "/roles", Map.of("roles", List.of("auditor")))
                            .expect(409)
                            .text())
                    .contains("no admin");
            lastAdmin.put("/api/people/" + survivor + "/suspension", null).expect(409);
            String builtIn =
                    gateway.bean(Members.class).administrator().block().id().toString();
            assertThat(new Leaving(gateway, builtIn).erase("keep").expect(409).text())
                    .contains("built-in");
        }
    }
}
