package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Resources, filters, patches and refusals, as SCIM defines them. */
class ScimProtocolTest extends ScimFixture {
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
}
