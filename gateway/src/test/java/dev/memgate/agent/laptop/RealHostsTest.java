package dev.memgate.agent.laptop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.memgate.testing.Gateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real agent hosts from npm against a mock model, in {@code src/test/hosts}. Claude Code always runs, and with
 * {@code -Dhosts=all} so does the whole suite.
 */
class RealHostsTest {

    private static final Path SUITE = Path.of("src", "test", "hosts").toAbsolutePath();
    private static final int CANNOT_CONFINE = 77;

    @Test
    void theHostsRecallAndCapture(@TempDir Path scratch) throws IOException, InterruptedException {
        Path log = scratch.resolve("log");
        Process suite = new ProcessBuilder(
                        "node",
                        "run.js",
                        Gateway.shared().url(),
                        Gateway.ADMIN_TOKEN,
                        System.getProperty("hosts", "ci"))
                .directory(SUITE.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (!suite.waitFor(30, TimeUnit.MINUTES)) {
            suite.descendants().forEach(ProcessHandle::destroyForcibly);
        }
        int exitCode = suite.waitFor();
        String output = Files.readString(log);
        System.out.println(output);

        assumeFalse(exitCode == CANNOT_CONFINE, output);
        assertThat(exitCode).as(output).isZero();
    }
}
