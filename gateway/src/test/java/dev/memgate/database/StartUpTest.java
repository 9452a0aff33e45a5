package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;

class StartUpTest {

    /** Asks for readiness from within the steps that run after the server has begun to listen. */
    static class LastStep {
        volatile Reply health;

        @EventListener
        void ask(ApplicationStartedEvent event) {
            String port = event.getApplicationContext().getEnvironment().getProperty("local.server.port");
            health = new Client("http://127.0.0.1:" + port, null).get("/v3/health");
        }
    }

    @Test
    void isReadyOnlyWhenStartUpIsOver() {
        try (var gateway = Gateway.start(Map.of(), LastStep.class)) {
            assertThat(gateway.bean(LastStep.class).health.expect(503).text()).contains("starting");
            gateway.anonymous().get("/v3/health").expect(200);
        }
    }

    @Test
    void theEmbeddedServerTakesAnotherPortWhenItsOwnHasBeenTaken(@TempDir Path home) throws IOException {
        PostgresPrograms programs = PostgresPrograms.unpackInto(home);
        var data = new DataDirectory(home);
        data.create(programs, Files.writeString(home.resolve("password"), "password"));

        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = data.startOnFreePort(programs, taken.getLocalPort(), 10);

            assertThat(port).isNotEqualTo(taken.getLocalPort());
            assertThat(data.port()).contains(port);
        } finally {
            data.stop(programs);
        }
    }
}
