package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.command.CommandContext;
import dev.memgate.input.Json;
import dev.memgate.testing.GatewayProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.springframework.r2dbc.core.DatabaseClient;

/** One home for all, since making one is the slow part. Each test leaves the gateway running. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class EmbeddedPostgresIT {

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int OPEN_FILES = 800;

    private final GatewayProcess gateway = new GatewayProcess(Map.of("MEMGATE_LOG_FORMAT", "json"));

    @BeforeAll
    void startAfterAFirstStartThatWasKilled() {
        if (OS.LINUX.isCurrentOs()) {
            gateway.limitOpenFiles(OPEN_FILES);
        }
        gateway.launch();
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(this::initdbHasBegun);
        gateway.kill();

        gateway.restart();
        gateway.sql("create table kept (note text unique)");
    }

    @AfterAll
    void stop() {
        gateway.close();
    }

    @Test
    void isDurableAndPrivate() throws IOException {
        assertThat(gateway.sql("""
                        select current_setting('fsync') as fsync, current_setting('synchronous_commit') as commits,
                            current_setting('listen_addresses') as addresses,
                            current_setting('unix_socket_directories') as sockets,
                            (select string_agg(distinct auth_method, ',') from pg_hba_file_rules) as sign_in"""))
                .containsExactly(Map.of(
                        "fsync",
                        "on",
                        "commits",
                        "on",
                        "addresses",
                        "127.0.0.1",
                        "sockets",
                        "",
                        "sign_in",
                        "scram-sha-256"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(gateway.home())))
                .isEqualTo("rwx------");
    }

    @Test
    void logsNoValues() {
        keep("hunter2");
        assertThatThrownBy(() -> keep("hunter2")).hasMessageContaining("duplicate key");
        assertThatThrownBy(() -> gateway.sql("select cast(? as uuid)", "hunter2"))
                .hasMessageContaining("hunter2");

        assertThat(gateway.home().resolve("postgres/postgres.log"))
                .content()
                .contains("ready to accept")
                .doesNotContain("hunter2");
    }

    @Test
    void recoversWhenTheGatewayIsKilled() {
        keep("gateway");
        gateway.kill();
        assertThat(gateway.postgres()).as("the server that is left behind").isPresent();
        assertThat(notesSeenByACommand()).contains("gateway");

        gateway.restart();

        assertThat(notes()).contains("gateway");
        assertThat(gateway.output().lines().map(Json.MAPPER::readTree))
                .as("a quiet start, logged as JSON")
                .hasSizeLessThan(5)
                .allSatisfy(line -> assertThat(line.propertyNames()).contains("time", "level", "logger", "message"));
    }

    @Test
    void restartsAServerThatIsKilled() {
        keep("server");
        // The port opens just before start-up's last step, which stops the gateway if it finds no database.
        await().atMost(PATIENCE).until(() -> gateway.output().contains("admin-link"));
        ProcessHandle killed = gateway.postgres().orElseThrow();
        killed.destroyForcibly();

        await().atMost(PATIENCE)
                .until(() -> gateway.postgres()
                        .filter(server -> server.pid() != killed.pid())
                        .isPresent());
        await().atMost(PATIENCE).ignoreExceptions().until(() -> notes().contains("server"));
        await().atMost(PATIENCE)
                .until(() -> gateway.anonymous().get("/v3/health").status() == 200);
    }

    @Test
    void recoversWhenBothAreKilledAndSparesAProcessThatTookTheNumber() throws IOException {
        keep("both");
        ProcessHandle server = gateway.postgres().orElseThrow();
        List<ProcessHandle> backends = server.descendants().toList();
        gateway.kill();
        server.destroyForcibly();
        backends.forEach(ProcessHandle::destroyForcibly);

        Process bystander = new ProcessBuilder("sleep", "600").start();
        try {
            Path pidFile = gateway.home().resolve("postgres/data/postmaster.pid");
            Files.writeString(pidFile, Files.readString(pidFile).replaceFirst("\\d+", Long.toString(bystander.pid())));

            gateway.restart();

            assertThat(notes()).contains("both");
            assertThat(bystander.isAlive()).isTrue();
        } finally {
            bystander.destroy();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void clientsCannotTakeTheFileDescriptorsThatTheDatabaseNeeds() throws IOException {
        List<Socket> clients = new ArrayList<>();
        try {
            while (clients.size() < OPEN_FILES) {
                clients.add(new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(gateway.url()).getPort()));
            }
            Socket last = clients.get(OPEN_FILES - 1);
            last.setSoTimeout(30_000);

            assertThat(last.getInputStream().read()).as("closed at once").isEqualTo(-1);
            assertThat(Path.of("/proc/" + gateway.pid() + "/fd").toFile().list())
                    .hasSizeBetween(OPEN_FILES * 3 / 4, OPEN_FILES - 50);
        } finally {
            for (Socket client : clients) {
                client.close();
            }
        }
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> gateway.anonymous().get("/v3/health").status() == 200);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aServerThatCannotBeSeenForLackOfDescriptorsIsLeftRunning() throws IOException, InterruptedException {
        await().atMost(PATIENCE).until(() -> gateway.output().contains("admin-link"));
        ProcessHandle server = gateway.postgres().orElseThrow();
        int logged = gateway.output().length();

        allowOpenFiles(3);
        try {
            await().during(Duration.ofSeconds(3))
                    .atMost(Duration.ofSeconds(6))
                    .until(() -> !gateway.output().substring(logged).contains("has died"));
        } finally {
            allowOpenFiles(OPEN_FILES);
        }

        assertThat(gateway.postgres()).contains(server);
    }

    private void allowOpenFiles(int most) throws IOException, InterruptedException {
        Process change = new ProcessBuilder("prlimit", "--pid=" + gateway.pid(), "--nofile=" + most + ":").start();
        assertThat(change.waitFor()).isZero();
    }

    @Test
    void refusesASecondGatewayOnTheSameHome() {
        ProcessHandle server = gateway.postgres().orElseThrow();

        GatewayProcess.Ended second =
                GatewayProcess.run(Map.of("MEMGATE_HOME", gateway.home().toString()));

        assertThat(second.exitCode()).isEqualTo(1);
        assertThat(second.output().lines())
                .singleElement()
                .asString()
                .contains("MEMGATE_HOME", "in use by another running gateway");
        assertThat(gateway.postgres()).contains(server);
    }

    @Test
    void stopsWithTheGatewayAndServesACommandEitherWay() {
        keep("command");
        assertThat(notesSeenByACommand()).contains("command");
        gateway.anonymous().get("/v3/health").expect(200);

        gateway.stop();
        assertThat(gateway.postgres()).isEmpty();
        assertThat(notesSeenByACommand()).contains("command");
        assertThat(gateway.postgres()).isEmpty();

        gateway.restart();
    }

    private void keep(String note) {
        gateway.sql("insert into kept values (?)", note);
    }

    private List<Object> notes() {
        return gateway.sql("select note from kept").stream()
                .map(row -> row.get("note"))
                .toList();
    }

    private List<String> notesSeenByACommand() {
        try (var context = CommandContext.open(
                Map.of("MEMGATE_HOME", gateway.home().toString(), "MEMGATE_DATABASE_TIMEOUT", "30s"))) {
            return context.getBean(DatabaseClient.class)
                    .sql("select note from kept")
                    .mapValue(String.class)
                    .all()
                    .collectList()
                    .block();
        }
    }

    private boolean initdbHasBegun() throws IOException {
        if (!Files.isDirectory(gateway.home().resolve("postgres"))) {
            return false;
        }
        try (Stream<Path> entries = Files.list(gateway.home().resolve("postgres"))) {
            return entries.anyMatch(entry -> Files.exists(entry.resolve("PG_VERSION")));
        }
    }
}
