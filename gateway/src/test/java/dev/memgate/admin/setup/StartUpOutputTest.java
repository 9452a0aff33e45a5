package dev.memgate.admin.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Gateway;
import dev.memgate.testing.Logs;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** A server's standard output is collected as logs, so it must not hold a lasting credential. */
@ExtendWith(OutputCaptureExtension.class)
class StartUpOutputTest {

    @Test
    void withAnExternalDatabaseNoTokenOrLinkIsMade(CapturedOutput output) {
        try (var gateway = Gateway.start(Map.of("MEMGATE_ADMIN_TOKEN", ""))) {
            assertThat(Logs.written(output)).contains("admin-link").doesNotContain("=sm_", "/auth/link?");
            assertThat(gateway.sql("SELECT hash FROM token UNION SELECT hash FROM sign_in_link"))
                    .isEmpty();
        }
    }

    @Test
    void withAPublicUrlOnlyALinkIsMadeAndAStartNeverLiftsTheAdministratorsSuspension(CapturedOutput output) {
        try (var gateway = Gateway.start(Map.of(
                "MEMGATE_ADMIN_TOKEN",
                "",
                "MEMGATE_DATABASE_URL",
                "",
                "MEMGATE_PUBLIC_URL",
                "https://memory.example"))) {
            assertThat(gateway.sql("SELECT 1 FROM token")).isEmpty();
            gateway.sql("UPDATE member SET suspended = true");

            gateway.bean(AdminLinkNotice.class).print();

            assertThat(Logs.written(output))
                    .containsOnlyOnce("https://memory.example/auth/link?")
                    .doesNotContain("=sm_");
            assertThat(gateway.sql("SELECT 1 FROM member WHERE suspended")).hasSize(1);
        }
    }
}
