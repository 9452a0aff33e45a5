package dev.memgate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.GatewayProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyAuditIT {

    @Test
    void theJarChecksAnExportWithNoDatabaseOrSecret(@TempDir Path directory) throws IOException {
        String team = Admin.of(Gateway.shared()).team().name();
        String export =
                Gateway.shared().admin().get("/api/audit/export").expect(200).text();
        Path whole = Files.writeString(directory.resolve("whole.jsonl"), export);
        Path edited = Files.writeString(directory.resolve("edited.jsonl"), export.replace(team, "another"));
        String key = Gateway.shared()
                .bean(ChainCheckpoints.class)
                .key()
                .verifyingKey()
                .fingerprint();

        try (var jar = new GatewayProcess(Map.of())) {
            GatewayProcess.Ended passed = jar.run("verify-audit", whole.toString(), "--key", key);
            GatewayProcess.Ended failed = jar.run("verify-audit", edited.toString());

            assertThat(passed.exitCode()).as(passed.output()).isZero();
            assertThat(passed.output()).contains(key);
            assertThat(failed.exitCode()).isOne();
            assertThat(failed.output()).containsPattern("line \\d+: event \\d+ was edited");
            assertThat(jar.home()).doesNotExist();
        }
    }
}
