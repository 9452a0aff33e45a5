package dev.memgate.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.command.CommandContext;
import dev.memgate.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

class GatewaySecretTest {

    @TempDir
    Path home;

    /** Stored data depends on this value. It comes from {@code openssl kdf}, with the salt "memgate". */
    @Test
    void derivesByHkdf() {
        assertThat(new GatewaySecret("material").derive("purpose"))
                .asHexString()
                .isEqualToIgnoringCase("416A07B633EB124BB550E9864ECCD6106AE66281F92DDC5571F8E0FE9CE0B7C1");
    }

    @Test
    void generatesOneSecretAndRefusesAnyOther() throws IOException {
        try (var database = TestDatabase.create()) {
            byte[] key = keyFrom(database, "");
            Path file = home.resolve("secret");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            assertThat(keyFrom(database, "")).isEqualTo(key);

            assertThatThrownBy(() -> keyFrom(database, "x".repeat(32)))
                    .rootCause()
                    .hasMessage("MEMGATE_SECRET is not the secret that this database was written with.");

            String moved = Files.readString(file);
            Files.delete(file);
            assertThatThrownBy(() -> keyFrom(database, ""))
                    .rootCause()
                    .hasMessageStartingWith("MEMGATE_SECRET must be set");
            assertThat(file).doesNotExist();
            assertThat(keyFrom(database, moved)).isEqualTo(key);
        }
    }

    private byte[] keyFrom(TestDatabase database, String secret) {
        var variables = Map.of(
                "MEMGATE_DATABASE_URL",
                database.url(),
                "MEMGATE_HOME",
                home.toString(),
                "MEMGATE_SECRET",
                secret,
                "MEMGATE_DATABASE_TIMEOUT",
                "30s");
        try (ConfigurableApplicationContext context = CommandContext.open(variables)) {
            return context.getBean(GatewaySecret.class).derive("purpose");
        }
    }
}
