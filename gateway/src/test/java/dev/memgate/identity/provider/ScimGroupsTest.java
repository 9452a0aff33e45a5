package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.identity.Admission;
import dev.memgate.testing.Browser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The team roles that the directory's groups give. */
class ScimGroupsTest extends ScimFixture {
    private final List<String> groups = new ArrayList<>();

    @AfterEach
    void freeTheGroupsNames() {
        groups.forEach(directory::delete);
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
}
