package dev.memgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs the README's quick start in bash, with the commands and the expected output taken from the README itself. */
public final class QuickStart {

    private final List<String> commands = blocks("sh");
    private final GatewayProcess gateway;
    private final Path directory;

    /** The gateway stands for the first block of commands, which builds and starts the jar with an admin token. */
    public QuickStart(GatewayProcess gateway, Path directory) {
        assertThat(commands).hasSize(3);
        assertThat(commands.get(0)).contains("export MEMGATE_ADMIN_TOKEN=", "java -jar gateway/target/memgate.jar");
        this.gateway = gateway;
        this.directory = directory;
    }

    /** Runs the second block, and keeps its variables and functions as the reader's terminal would. */
    public void makeTheTeamAndItsMemories() {
        bash("set -aeo pipefail\n" + commands.get(1) + "{ declare -p ANA BEN; declare -f; } >\"$TERMINAL\"");
    }

    /** Runs the third block until it prints what the README shows, apart from the date. */
    public void assertEachAgentRecallsWhatTheReadmeShows() {
        Agent.eventually(() -> assertThat(undated(bash("source \"$TERMINAL\"\n" + commands.get(2) + "true")))
                .isEqualTo(undated(blocks("text").get(0))));
    }

    private static String undated(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\d", "DATE");
    }

    private static List<String> blocks(String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Manual.read("README.md"))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private String bash(String script) {
        var builder = new ProcessBuilder("bash", "-c", script)
                .directory(Manual.ROOT.toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment()
                .putAll(Map.of(
                        "GATEWAY",
                        gateway.url(),
                        "MEMGATE_ADMIN_TOKEN",
                        Gateway.ADMIN_TOKEN,
                        "HOME",
                        directory.toString(),
                        "TERMINAL",
                        directory.resolve("terminal").toString()));
        try {
            Process shell = builder.start();
            String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
            assertThat(shell.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
