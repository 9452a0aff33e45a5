package dev.memgate.identity.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.identity.Admission;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Ports;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Against real Keycloak. Too slow for every build: {@code ./mvnw -Pkeycloak test} fetches Keycloak and runs it. */
class KeycloakSuite {

    private static final String ANA = "/admin/realms/acme/users/7b1f3c52-0000-4000-8000-000000000001";

    private final int keycloakPort = Ports.free();
    private final String origin = "http://127.0.0.1:" + keycloakPort;

    @Test
    void thePluginLogsInAndAccessFollowsTheAccount(@TempDir Path directory) throws IOException {
        Path teams = Files.writeString(
                directory.resolve("teams.yaml"), "teams: {widgets: {members: [{group: widgets-devs}]}}");
        // The gateway starts first: it must not need its provider to be up.
        try (var gateway = Gateway.start(Map.of(
                "MEMGATE_OIDC_ISSUER",
                origin + "/realms/acme",
                "MEMGATE_OIDC_CLIENT_ID",
                "memgate",
                "MEMGATE_OIDC_CLIENT_SECRET",
                "client-secret",
                "MEMGATE_TEAMS_FILE",
                teams.toString()))) {
            new Browser(gateway.url()).open("/auth/provider").expect(502);
            Process keycloak = startKeycloak(gateway.url());
            try {
                await().atMost(Duration.ofMinutes(10))
                        .pollInterval(Duration.ofSeconds(1))
                        .failFast("Keycloak exited; see target/keycloak/output.log", () -> !keycloak.isAlive())
                        .ignoreException(UncheckedIOException.class)
                        .until(() ->
                                new Client(origin, null).get("/realms/acme").status() == 200);

                String token = PluginLogin.run(gateway, "ana", "ana-password", "Ana Test");

                Object grant = gateway.sql("SELECT sealed FROM provider_grant");
                recheck(gateway);
                assertThat(gateway.sql("SELECT sealed FROM provider_grant"))
                        .hasSize(1)
                        .isNotEqualTo(grant);
                assertThat(Admission.on(gateway, token)).isEqualTo(Admission.ADMITTED);

                Client admin = keycloakAdmin();
                admin.delete(ANA + "/groups/"
                                + admin.get(ANA + "/groups").json().at("/0/id").asString())
                        .expect(204);
                recheck(gateway);
                assertThat(Admission.on(gateway, token)).isEqualTo("member_removed");

                keycloakAdmin().put(ANA, Map.of("enabled", false)).expect(204);
                recheck(gateway);
                assertThat(Admission.on(gateway, token)).isEqualTo("sign_in_lapsed");
            } finally {
                keycloak.descendants().forEach(ProcessHandle::destroyForcibly);
                keycloak.destroyForcibly().onExit().join();
            }
        }
    }

    private Process startKeycloak(String gatewayUrl) throws IOException {
        Path home = Path.of(System.getProperty("keycloak.home"));
        FileSystemUtils.deleteRecursively(home.resolve("data"));
        Files.writeString(
                Files.createDirectories(home.resolve("data/import")).resolve("acme-realm.json"),
                Files.readString(Path.of("src/test/resources/keycloak-realm.json"))
                        .replace("GATEWAY", gatewayUrl));
        var builder = new ProcessBuilder(
                        home.resolve("bin/kc.sh").toString(),
                        "start-dev",
                        "--http-host=127.0.0.1",
                        "--http-port=" + keycloakPort,
                        "--import-realm")
                .redirectErrorStream(true)
                .redirectOutput(home.resolveSibling("output.log").toFile());
        builder.environment().put("KC_BOOTSTRAP_ADMIN_USERNAME", "admin");
        builder.environment().put("KC_BOOTSTRAP_ADMIN_PASSWORD", "admin-password");
        builder.environment().put("JAVA_OPTS_APPEND", "-XX:TieredStopAtLevel=1");
        return builder.start();
    }

    private Client keycloakAdmin() {
        Reply reply = new Client(origin, null)
                .with("Content-Type", "application/x-www-form-urlencoded")
                .post(
                        "/realms/master/protocol/openid-connect/token",
                        "grant_type=password&client_id=admin-cli&username=admin&password=admin-password");
        return new Client(origin, reply.expect(200).json().path("access_token").asString());
    }

    private static void recheck(Gateway gateway) {
        gateway.sql("UPDATE provider_grant SET checked_at = now() - interval '1 hour'");
        gateway.bean(LeaverChecks.class).run().block();
    }
}
