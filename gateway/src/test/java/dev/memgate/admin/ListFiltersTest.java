package dev.memgate.admin;

import static dev.memgate.testing.Agent.marker;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The database matches and pages the lists. */
class ListFiltersTest {
    private final Client api = Gateway.shared().admin();
    private final Admin.TestTeam team = Admin.of(Gateway.shared()).team();

    @ParameterizedTest
    @CsvSource({"ΟΔΥΣΣΕΑΣ, οδυσσεας", "İpek, İPEK", "Zoe\u0308, ZO\u00cb", "100%_a, %_A"})
    void aNameIsFoundInAnyCaseAndSpelling(String name, String asked) {
        team.person(name, "member");
        team.member("xa");

        assertThat(get(team.path() + "/members?q=" + URLEncoder.encode(asked, UTF_8))
                        .findValuesAsString("name"))
                .containsExactly(name);
    }

    @Test
    void peopleArePagedAfterTheFilterEachWithTheirOwnRoles() {
        String family = marker();
        team.person("Cy " + family, "reader");
        String bo = team.person("Bo " + family, "owner").id();
        team.person("Ana " + family, "member");
        api.put("/api/people/" + bo + "/roles", Map.of("roles", List.of("auditor")))
                .expect(200);

        JsonNode page = get("/api/people?limit=1&cursor=1&q=" + family);

        assertThat(page.path("next").asString()).isEqualTo("2");
        assertThat(page.path("people")).singleElement().satisfies(person -> {
            assertThat(person.path("id").asString()).isEqualTo(bo);
            assertThat(person.path("organisationRoles").toString()).isEqualTo("[\"auditor\"]");
            assertThat(person.path("teams"))
                    .containsExactly(
                            Json.MAPPER.valueToTree(Map.of("id", team.id(), "name", team.name(), "role", "owner")));
        });
    }

    @Test
    void tokensArePagedAfterTheirFilters() {
        Admin.TestMember ci = team.member("ci");
        Admin.TestToken oldest = ci.token();
        ci.token();
        ci.token().revoke();

        JsonNode last = get(team.path() + "/tokens?active=true&limit=1&cursor=1");

        assertThat(last.findValuesAsString("id")).containsExactly(oldest.id().toString());
        assertThat(last.path("next").isNull()).isTrue();
    }

    private JsonNode get(String path) {
        return api.get(path).expect(200).json();
    }
}
