package dev.memgate.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Ports;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {

    private static final String SECRET = "a-secret-that-the-command-shares-0123456789";

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @TempDir
    private Path home;

    private int demo(Gateway gateway, int port) {
        output.reset();
        var printer = new PrintStream(output, true, UTF_8);
        return DemoCommand.run(
                Map.of(
                        "MEMGATE_DATABASE_URL",
                        gateway.databaseUrl(),
                        "MEMGATE_SECRET",
                        SECRET,
                        "MEMGATE_HOME",
                        home.toString(),
                        "SERVER_PORT",
                        Integer.toString(port)),
                List.of(),
                printer,
                printer);
    }

    @Test
    @Tag("long")
    void fillsARunningEmptyGatewayOnce() {
        try (var upstream = FakeUpstream.start();
                var gateway = Gateway.start(Map.of(
                        "MEMGATE_SECRET",
                        SECRET,
                        "MEMGATE_UPSTREAM_URL",
                        upstream.url(),
                        "MEMGATE_UPSTREAM_KEY",
                        FakeUpstream.KEY))) {
            // What a first run leaves, which makes none on the tests' external database.
            gateway.admin().put("/api/teams/default", "{}").expect(200);
            int port = URI.create(gateway.url()).getPort();
            assertThat(demo(gateway, Ports.free())).isOne();
            assertThat(output.toString(UTF_8)).contains("No gateway answers");

            assertThat(demo(gateway, port)).as("%s", output).isZero();

            String link = output.toString(UTF_8).lines().toList().get(1);
            Client api =
                    new Browser(gateway.url()).open(link).submit("/auth/link").api();
            assertThat(api.get("/api/teams").json().findValuesAsString("name"))
                    .containsExactly("default", "sample-platform", "sample-shop");
            assertThat(api.get("/api/overview").json().findValuesAsString("kind"))
                    .contains("unpinned_tags", "source_mismatches");
            assertThat(api.get("/api/teams/sample-shop/pools/shared:storefront/memories")
                            .text())
                    .contains("Deploys go out")
                    .doesNotContain("security checks off");
            assertThat(api.get("/api/me/teams/sample-shop/memories").text())
                    .contains("scratch database")
                    .doesNotContain("Zq7sample9Xw2");
            assertThat(upstream.requests()).isEmpty();

            int documents = gateway.sql("SELECT id FROM document").size();
            assertThat(demo(gateway, port)).isOne();
            assertThat(output.toString(UTF_8)).contains("is in use");
            assertThat(gateway.sql("SELECT id FROM document")).hasSize(documents);

            assertThat(api.post("/api/audit/verification", null).text()).contains("\"verified\":true");
            gateway.sql("UPDATE audit_caller SET fields = replace(fields, 'sample', 'simple')");
            assertThat(api.post("/api/audit/verification", null).text()).contains("\"verified\":false", "was edited");
        }
    }
}
