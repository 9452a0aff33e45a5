package dev.memgate.admin.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.identity.Credentials;
import dev.memgate.testing.Browser;
import dev.memgate.testing.GatewayProcess;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class FirstRunIT {

    private static String find(String pattern, String output) {
        Matcher found = Pattern.compile(pattern).matcher(output);
        assertThat(found.find()).as("%s in %s", pattern, output).isTrue();
        return found.group();
    }

    @Test
    void withNoConfigurationATokenAndALinkArePrintedOnceAndACommandPrintsAnotherLink() {
        try (var gateway = GatewayProcess.start(Map.of("MEMGATE_ADMIN_TOKEN", ""))) {
            await().atMost(Duration.ofMinutes(1)).until(() -> gateway.output().contains("/auth/link"));
            String output = gateway.output();
            assertThat(output)
                    .contains(
                            "SUPERMEMORY_BASE_URL=" + gateway.url(),
                            "SUPERMEMORY_API_URL=" + gateway.url(),
                            "SUPERMEMORY_MCP_URL=" + gateway.url() + "/mcp",
                            "SUPERMEMORY_AUTH_URL=" + gateway.url() + "/auth/connect");
            String token = find("(?<=SUPERMEMORY_API_KEY=)sm_\\w+", output);
            assertThat(gateway.sql("SELECT 1 FROM token WHERE hash = ?", Credentials.hash(token)))
                    .hasSize(1);
            gateway.client(token)
                    .post("/v3/documents", Map.of("content", "A first note."))
                    .expect(200);
            Browser first = new Browser(gateway.url())
                    .open(find("http\\S+/auth/link\\S+", output))
                    .submit("/auth/link");
            assertThat(first.me().at("/teams/0/role").asString()).isEqualTo("owner");
            String id = first.id();

            gateway.restart();
            first.api().put("/api/people/" + id + "/suspension", null).expect(409);
            gateway.sql("UPDATE member SET suspended = true WHERE id = ?::uuid", id);
            GatewayProcess.Ended command = gateway.run("admin-link");

            assertThat(command.exitCode()).as(command.output()).isZero();
            assertThat(new Browser(gateway.url())
                            .open(command.output().strip())
                            .submit("/auth/link")
                            .id())
                    .isEqualTo(id);
            assertThat(gateway.output()).doesNotContain("sm_", "/auth/link");
        }
    }
}
