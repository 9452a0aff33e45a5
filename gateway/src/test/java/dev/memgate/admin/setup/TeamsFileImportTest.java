package dev.memgate.admin.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.audit.AuditSearchTerm;
import dev.memgate.identity.Admission;
import dev.memgate.team.Role;
import dev.memgate.testing.Client;
import dev.memgate.testing.Events;
import dev.memgate.testing.Gateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamsFileImportTest {

    @Test
    void theFileIsAppliedWholeOrNotAtAllAndOwnsOnlyWhatItNames(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("teams.yaml"), """
                teams:
                  widgets:
                    policy: {projectPool: main}
                    members: [{serviceAccount: ci}, {serviceAccount: bot, role: reader}]
                  gadgets:
                """);
        try (var gateway = Gateway.start(Map.of("MEMGATE_TEAMS_FILE", file.toString()))) {
            Client api = gateway.admin();
            String bot = api.post("/api/teams/widgets/service-accounts/bot/tokens", Map.of("cli", "a", "machine", "b"))
                    .expect(200)
                    .json()
                    .path("token")
                    .asString();
            api.put("/api/teams/widgets/service-accounts/manual", "{}").expect(200);
            api.put("/api/teams/gadgets", "{\"policy\": {\"store\": \"local\"}}")
                    .expect(200);
            assertThat(Admission.caller(gateway, bot).role()).isEqualTo(Role.READER);

            Files.writeString(file, "teams:\n  fresh:\n  widgets:\n    policy:\n      capture: shared\n");
            assertThatThrownBy(gateway::restart)
                    .hasMessageContainingAll("MEMGATE_TEAMS_FILE", "Line 5: teams.widgets.policy.capture");
            assertThat(gateway.sql("SELECT name FROM team")).hasSize(2);

            Files.writeString(file, """
                    teams:
                      widgets:
                        policy: {projectPool: Main}
                        members: [{serviceAccount: ci}]
                      gadgets:
                    """);
            gateway.restart();

            assertThat(api.get("/api/teams/widgets")
                            .json()
                            .path("policyVersion")
                            .asInt())
                    .isEqualTo(1);
            assertThat(api.get("/api/teams/gadgets").json().at("/policy/store").asString())
                    .isEqualTo("local");
            assertThat(api.get("/api/teams/widgets/members").json().findValuesAsString("name"))
                    .containsExactly("ci", "manual");
            assertThat(Admission.on(gateway, bot)).isEqualTo("member_removed");
            assertThat(Events.outline(gateway, AuditSearchTerm.MEMBER, "teams file"))
                    .containsExactly("team.put ok", "team.put ok", "rule.add ok", "rule.add ok", "rule.remove ok");
        }
    }
}
