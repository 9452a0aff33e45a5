package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Admission;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.NodeScript;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The unmodified opencode plugin's login, in a real browser. */
final class PluginLogin {

    private PluginLogin() {}

    /** Logs in as somebody in the team "widgets", checks all that should follow, and gives the token. */
    static String run(Gateway gateway, String user, String password, String expectedName) {
        String machine = Admin.unique("laptop");
        JsonNode result;
        try (var script = new NodeScript("opencode-login.js", gateway.url())) {
            result = script.with("CHROMIUM", System.getenv().getOrDefault("CHROMIUM", ""))
                    .run(gateway.url(), user, password, machine)
                    .expectSuccess()
                    .json();
        }
        assertThat(result.at("/consent/text").asString()).contains("Connect opencode", "widgets", expectedName);
        assertThat(result.at("/consent/suggestedMachine").asString())
                .isNotEmpty()
                .doesNotStartWith("opencode - ");
        assertThat(result.at("/saved/apiBaseUrl").asString()).isEqualTo(gateway.url());
        assertThat(result.path("status").asString()).contains("Connected: yes");

        String token = result.at("/saved/apiKey").asString();
        assertThat(Events.of(
                        gateway,
                        AuditSearchTerm.TOKEN,
                        Admission.caller(gateway, token).tokenId()))
                .anyMatch(event -> event.path("outcome").asString().equals("ok"))
                .allSatisfy(event -> assertThat(List.of("member", "team", "cli", "machine"))
                        .map(field -> event.path(field).asString())
                        .containsExactly(expectedName, "widgets", "opencode", machine));
        return token;
    }
}
