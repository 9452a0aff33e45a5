package dev.memgate.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.testing.Gateway;
import dev.memgate.testing.Logs;
import dev.memgate.testing.Ports;
import dev.memgate.testing.Programs;
import dev.memgate.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class DatabasePreflightTest {
    @ParameterizedTest
    @CsvSource({"0, 1", "1, 20"})
    void aPoolerInTransactionModeIsRefusedBeforeAnythingIsChanged(int roundRobin, int size, @TempDir Path directory)
            throws IOException {
        Path program = Programs.find("pgbouncer");
        int port = Ports.free();
        try (var database = TestDatabase.create()) {
            DatabaseAddress real = database.address();
            Path settings = Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d user=%s password=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                ignore_startup_parameters = extra_float_digits
                pool_mode = transaction
                server_round_robin = %d
                default_pool_size = %d
                %s
                """.formatted(
                            real.host(),
                            real.port(),
                            real.user(),
                            real.password(),
                            port,
                            roundRobin,
                            size,
                            System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
            Process pooler = new ProcessBuilder(program.toString(), settings.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                Programs.awaitListener(port);
                assertThatThrownBy(() -> Gateway.start(Map.of("MEMGATE_DATABASE_URL", database.url("127.0.0.1", port))))
                        .rootCause()
                        .hasMessageContaining("pooler in transaction mode")
                        .hasMessageContaining("two replicas could both lead");
            } finally {
                pooler.destroyForcibly().onExit().join();
            }
            assertThat(TestDatabase.sql(real, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "db.example, '', true",
        "db.example, ?sslmode=require, true",
        "db.example, ?sslmode=verify-ca, true",
        "db.example, ?sslmode=verify-full, false",
        "127.0.0.1, '', false"
    })
    void aRemoteDatabaseWhoseNameIsNotVerifiedGetsAWarning(
            String host, String options, boolean warned, CapturedOutput output) {
        DatabasePreflight.warnIfUnverified(
                DatabaseAddress.parse("postgresql://me:hunter2@" + host + "/memgate" + options));

        assertThat(Logs.written(output).contains("Add sslmode=verify-full")).isEqualTo(warned);
        assertThat(output.getAll()).doesNotContain("hunter2");
    }
}
