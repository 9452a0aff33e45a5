package dev.memgate.identity.provider;

import static dev.memgate.identity.Admission.ADMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Admission;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Agent;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The requests are in the forms that Entra's and Okta's references give. */
class ScimTest {
    private static final String USERS = "/scim/v2/Users";
    private static final String GROUPS = "/scim/v2/Groups";

    private final Company company = Company.shared();
    private final Gateway gateway = company.gateway;
    private final Client directory = gateway.client(Company.SCIM_TOKEN).with("Content-Type", "application/scim+json");
    private final String subject = Admin.unique("subject");
    private final String address = subject + "@example.com";
    private final List<String> groups = new ArrayList<>();

    @AfterEach
    void freeTheGroupsNames() {
        groups.forEach(directory::delete);
    }

    @Test
    void aUserIsFoundInEachWayThatDirectoriesLookAndKeepsNoPassword() {
        Reply made = directory.post(USERS, user(address, subject)).expect(201);
        String id = made.json().path("id").asString();

        assertThat(made.header("Content-Type")).isEqualTo("application/scim+json");
        assertThat(made.header("Location")).isEqualTo(gateway.url() + USERS + "/" + id);
        assertThat(made.json().at("/name/familyName").asString()).isEqualTo("Ruiz");
        assertThat(gateway.sql("SELECT * FROM scim_resource").toString())
                .contains(address)
                .doesNotContain("dummy");
        for (String filter : List.of(
                "userName eq \"%s\"".formatted(address.toUpperCase(Locale.ROOT)),
                "EXTERNALID Eq \"%s\"".formatted(subject),
                "emails[type eq \"work\"].value eq \"%s\"".formatted(address),
                "userName eq \"%s\" and active eq true".formatted(address))) {
            assertThat(find(USERS, filter).path("Resources").findValuesAsString("id"))
                    .as(filter)
                    .containsExactly(id);
        }
        assertThat(find(USERS, "userName eq \"nobody\"").toString()).contains("\"totalResults\":0", "\"Resources\":[]");
        assertThat(directory
                        .post(USERS, user(address.toUpperCase(Locale.ROOT), "other"))
                        .expect(409)
                        .text())
                .contains("uniqueness");
    }

    @Test
    void listsArePagedInAStableOrder() {
        List<String> ids = Stream.of("c", "a", "b")
                .map(name -> id(create(name + address, name + subject)))
                .toList();
        String ours = USERS + "?" + Browser.encode(Map.of("filter", "userName ew \"%s\"".formatted(address)));

        JsonNode page =
                directory.get(ours + "&startIndex=2&count=1").expect(200).json();

        assertThat(page.path("totalResults").asInt()).isEqualTo(3);
        assertThat(page.path("Resources").findValuesAsString("id")).containsExactly(ids.get(1));
        assertThat(directory
                        .get(ours + "&startIndex=0&count=9999")
                        .json()
                        .path("Resources")
                        .findValuesAsString("id"))
                .isEqualTo(ids);
    }

    @Test
    void patchesOfAttributesAreApplied() {
        String user = create(address, subject);
        String enterprise = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User";

        JsonNode patched = patch(user, """
                {"op": "Replace", "path": "emails[type eq \\"work\\"].value", "value": "new@example.com"},
                {"op": "Replace", "path": "phoneNumbers[type eq \\"work\\"].value", "value": "1"},
                {"op": "replace", "value": {"displayName": "Ana Soto", "name.familyName": "Soto", "%1$s": {"division": "R"}}},
                {"op": "Add", "path": "%1$s:department", "value": "Payments"},
                {"op": "Remove", "path": "title"}""".formatted(enterprise)).expect(200).json();

        assertThat(patched.path("emails").findValuesAsString("value")).containsExactly("new@example.com");
        assertThat(patched.at("/phoneNumbers/0/value").asString()).isEqualTo("1");
        assertThat(patched.path("name").toString()).isEqualTo("{\"givenName\":\"Ana\",\"familyName\":\"Soto\"}");
        assertThat(patched.path(enterprise).toString()).isEqualTo("{\"division\":\"R\",\"department\":\"Payments\"}");
        assertThat(directory.get(user).json()).isEqualTo(patched);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"op\": \"Replace\", \"path\": \"active\", \"value\": \"False\"}",
                "{\"op\": \"Add\", \"path\": \"urn:ietf:params:scim:schemas:core:2.0:User:Active\", \"value\": false}",
                "{\"op\": \"replace\", \"value\": {\"active\": false}}"
            })
    void aDeactivationStopsTokensSessionsAndSignIns(String operation) {
        Browser ana = signIn();
        String token = ana.connect("codex", "laptop");
        String user = create(address, subject);

        assertThat(patch(user, operation).expect(200).json().path("active").isBoolean())
                .isTrue();

        assertThat(Admission.on(gateway, token)).isEqualTo("member_suspended");
        ana.withCookies(gateway.url()).get("/api/me").expect(401);
        signIn().expect(403);
        assertThat(find(USERS, "externalId eq \"%s\"".formatted(subject))
                        .at("/Resources/0/active")
                        .asBoolean(true))
                .isFalse();
    }

    @Test
    void aReactivationUndoesNothingThatWasDoneByHand() {
        String user = create(address, subject);
        Browser ana = signIn();
        String suspension = "/api/people/" + ana.id() + "/suspension";
        String kept = ana.connect("codex", "laptop");
        String revoked = ana.connect("codex", "lost");
        gateway.client(revoked).delete("/self/token").expect(204);

        setActive(user, false);
        gateway.admin().delete(suspension).expect(409);
        setActive(user, true);
        assertThat(Admission.on(gateway, kept)).isEqualTo(ADMITTED);
        assertThat(Admission.on(gateway, revoked)).isEqualTo("token_revoked");
        ana.withCookies(gateway.url()).get("/api/me").expect(401);

        setActive(user, false);
        gateway.admin().put(suspension, null).expect(204);
        setActive(user, true);
        setActive(user, false);
        setActive(user, true);
        assertThat(Admission.on(gateway, kept)).isEqualTo("member_suspended");
        gateway.admin().delete(suspension).expect(204);
        setActive(user, false);
        setActive(user, true);
        assertThat(Admission.on(gateway, kept)).isEqualTo(ADMITTED);
    }

    @Test
    void somebodyWhoWasDeactivatedBeforeTheirFirstSignInIsRefused() {
        setActive(create(address, subject), false);

        signIn().expect(403);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"op\": \"remove\", \"path\": \"members\", \"value\": \"ANA\"}",
                "{\"op\": \"Remove\", \"path\": \"members\", \"value\": [{\"value\": \"ANA\"}]}",
                "{\"op\": \"remove\", \"path\": \"members[value eq \\\"ANA\\\"]\"}",
                "{\"op\": \"replace\", \"path\": \"members\", \"value\": [{\"value\": \"BO\"}]}"
            })
    void aGroupGivesItsRoleUntilTheMemberIsRemoved(String removal) {
        String ana = id(create(address, subject));
        String bo = id(create("bo" + address, "bo" + subject));
        String group = group("WIDGETS-devs", "an-object-id");
        patch(
                        group,
                        "{\"op\": \"Add\", \"path\": \"members\", \"value\": [{\"value\": \"%s\"}, {\"value\": \"%s\"}]}"
                                .formatted(ana, bo))
                .expect(200);
        assertThat(gateway.admin()
                        .get("/api/fleet?q=bo" + subject)
                        .json()
                        .at("/fleet/0/state")
                        .asString())
                .isEqualTo("notConnected");
        String token = company.signIn(subject, Map.of()).connect("codex", "laptop");
        assertThat(Admission.caller(gateway, token).teamName()).isEqualTo("widgets");
        // The sign-in's own claim must not keep the role alive.
        signIn();

        JsonNode after = patch(group, removal.replace("ANA", ana).replace("BO", bo))
                .expect(200)
                .json();

        assertThat(after.path("members").findValuesAsString("value")).containsExactly(bo);
        assertThat(Admission.on(gateway, token)).isEqualTo("member_removed");
    }

    @Test
    void aGroupThatIsNamedLikeAnothersObjectIdDoesNotGetItsRole() {
        String ofTheOwners = "5d0c6a52-7e1b-4c39-9a44-0f6b2d8e71c3";
        var members = List.of(Map.of("value", id(create(address, subject))));
        Browser browser = company.signIn(subject, Map.of());
        String group = group("Book club", "an-object-id");

        directory
                .put(
                        group,
                        Map.of(
                                "displayName",
                                ofTheOwners.toUpperCase(Locale.ROOT),
                                "externalId",
                                "an-object-id",
                                "members",
                                members))
                .expect(200);
        assertThat(browser.me().path("teams")).isEmpty();

        directory
                .put(group, Map.of("displayName", "Owners", "externalId", ofTheOwners, "members", members))
                .expect(200);
        assertThat(browser.me().path("teams").findValuesAsString("role")).containsExactly("owner");
    }

    @Test
    void aGroupMatchesByItsNameOrExternalIdUntilItIsRenamedOrDeleted() {
        String ana = id(create(address, subject));
        Browser browser = company.signIn(subject, Map.of());
        String group = group("Leads", "widgets-leads");
        directory
                .put(
                        group,
                        Map.of(
                                "displayName",
                                "gadgets-devs",
                                "externalId",
                                "widgets-leads",
                                "members",
                                List.of(Map.of("value", ana))))
                .expect(200);
        assertThat(browser.me().path("teams").findValuesAsString("role")).containsExactly("member", "owner");
        assertThat(directory
                        .get(GROUPS + "?excludedAttributes=members&"
                                + Browser.encode(Map.of("filter", "displayName eq \"gadgets-devs\"")))
                        .text())
                .contains(id(group))
                .doesNotContain(ana);

        patch(group, "{\"op\": \"replace\", \"value\": {\"id\": \"g-4\", \"displayName\": \"Leads\"}}")
                .expect(200);
        assertThat(browser.me().path("teams").findValuesAsString("name")).containsExactly("widgets");

        directory.delete(group).expect(204);
        assertThat(browser.me().path("teams")).isEmpty();
    }

    @Test
    void anAddressJoinsOnlyIfItIsVerifiedAndNeverPassesToItsNextHolder() {
        String user = create(address, "nickname");
        Map<String, Object> claims =
                Map.of("groups", List.of("widgets-devs"), "email", address, "email_verified", true);
        String imitator = company.signIn("other" + subject, Map.of("groups", List.of("widgets-devs"), "email", address))
                .connect("codex", "laptop");
        Browser ana = company.signIn(subject, claims);
        String person = ana.id();
        String token = ana.connect("codex", "laptop");
        var agent = new Agent(gateway.client(token));
        String note = agent.delivered(agent.save(Agent.REPOSITORY, Agent.marker()));

        directory.delete(user).expect(204);

        directory.get(user).expect(404);
        assertThat(Admission.on(gateway, imitator)).isEqualTo(ADMITTED);
        assertThat(Admission.on(gateway, token)).isEqualTo("token_revoked");
        new Agent(gateway.client(imitator)).get(note);
        assertThat(Events.outline(gateway, AuditSearchTerm.DOCUMENT, person))
                .containsExactly("scim_user.delete ok", "person.deactivate ok");

        String successor = create(address, "another-nickname");
        company.signIn(subject, claims).expect(403);
        directory.delete(successor).expect(204);
        create(address, subject);
        assertThat(company.signIn(subject, claims).id()).isEqualTo(person);
    }

    @Test
    void theExportShowsWhatTheDirectorySentAndAnErasureRemovesIt() {
        String user = create(address, subject);
        String person = "/api/people/" + signIn().id();
        assertThat(gateway.admin().get(person + "/export").expect(200).text()).contains("directoryUser", "Ruiz");

        gateway.admin()
                .put(person + "/erasure", Map.of("reason", "asked", "sharedMemories", "keep"))
                .expect(200);

        directory.get(user).expect(404);
        assertThat(gateway.sql("SELECT * FROM scim_resource").toString()).doesNotContain(address);
    }

    @Test
    void theTokenOpensScimAloneAndNothingElseOpensScim() {
        String agent = signIn().connect("codex", "laptop");
        for (String path : List.of(
                USERS, GROUPS, "/scim/v2/Schemas", "/scim/v2/ResourceTypes", "/scim/v2/ServiceProviderConfig")) {
            assertThat(directory.get(path).expect(200).json().at("/schemas/0").asString())
                    .startsWith("urn:ietf:params:scim:");
            Stream.of(null, agent, Gateway.ADMIN_TOKEN)
                    .forEach(bearer -> gateway.client(bearer).get(path).expect(401));
        }
        gateway.admin().post(USERS, user(address, subject)).expect(401);
        assertThat(find(USERS, "userName eq \"%s\"".formatted(address)).path("Resources"))
                .isEmpty();
        Stream.of("/api/people", "/api/audit/export", "/v3/session", "/mcp")
                .forEach(path -> directory.get(path).expect(401));
        Gateway.shared().client(Company.SCIM_TOKEN).get(USERS).expect(404);
    }

    @Test
    void badInputIsRefusedInScimsTermsAndChangesNothing() {
        String user = create(address, subject);
        JsonNode before = directory.get(user).json();
        String deactivation = "{\"op\": \"replace\", \"path\": \"active\", \"value\": false}, ";

        for (String operation : List.of(
                "{\"op\": \"move\"}",
                "{\"op\": \"remove\"}",
                "{\"op\": \"remove\", \"path\": \"userName\"}",
                "7",
                "{\"op\": \"add\", \"path\": \"emails[\", \"value\": 1}",
                "{\"op\": \"add\", \"path\": \"active\", \"value\": \"perhaps\"}",
                "{\"op\": \"add\", \"path\": \"emails[type gt true].value\", \"value\": 1}")) {
            assertThat(patch(user, deactivation + operation)
                            .expect(400)
                            .json()
                            .path("status")
                            .asString())
                    .isEqualTo("400");
        }
        for (String filter : List.of("userName eq", "(".repeat(999), "active gt true")) {
            assertThat(directory
                            .get(USERS + "?" + Browser.encode(Map.of("filter", filter)))
                            .expect(400)
                            .text())
                    .contains("invalidFilter");
        }
        directory.post(USERS, "{").expect(400);
        directory
                .put(user, Map.of("userName", address, "title", "x".repeat(20_000)))
                .expect(413);
        directory.get(USERS + "/nobody").expect(404);
        directory.get(GROUPS + "/" + id(user)).expect(404);
        assertThat(directory.get(user).json()).isEqualTo(before);
    }

    private Browser signIn() {
        return company.signIn(subject, Map.of("groups", List.of("widgets-devs")));
    }

    private static String user(String userName, String externalId) {
        return """
                {"schemas": ["urn:ietf:params:scim:schemas:core:2.0:User"], "userName": "%1$s", "externalId": "%2$s", "active": true,
                 "name": {"givenName": "Ana", "familyName": "Ruiz"}, "password": "dummy", "groups": [], "roles": [],
                 "emails": [{"primary": true, "type": "work", "value": "%1$s"}]}""".formatted(userName, externalId);
    }

    /** Answers with the user's path. */
    private String create(String userName, String externalId) {
        return USERS + "/"
                + directory
                        .post(USERS, user(userName, externalId))
                        .expect(201)
                        .json()
                        .path("id")
                        .asString();
    }

    private String group(String name, String externalId) {
        String path = GROUPS + "/"
                + directory
                        .post(GROUPS, Map.of("displayName", name, "externalId", externalId))
                        .expect(201)
                        .json()
                        .path("id")
                        .asString();
        groups.add(path);
        return path;
    }

    private void setActive(String user, boolean active) {
        directory
                .put(user, user(address, subject).replace("\"active\": true", "\"active\": " + active))
                .expect(200);
    }

    private Reply patch(String path, String operations) {
        return directory.patch(
                path,
                "{\"schemas\": [\"urn:ietf:params:scim:api:messages:2.0:PatchOp\"], \"Operations\": [%s]}"
                        .formatted(operations));
    }

    private JsonNode find(String path, String filter) {
        return directory
                .get(path + "?" + Browser.encode(Map.of("filter", filter)))
                .expect(200)
                .json();
    }

    private static String id(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
