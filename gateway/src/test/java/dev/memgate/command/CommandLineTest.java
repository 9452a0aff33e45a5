package dev.memgate.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<List<String>> served = new ArrayList<>();

    @Test
    void servesWhenThereIsNoCommand() {
        assertThat(run()).isEmpty();
        assertThat(run("--server.port=9000")).isEmpty();
        assertThat(served).containsExactly(List.of(), List.of("--server.port=9000"));
    }

    @Test
    void handsACommandItsArguments() {
        assertThat(run("count", "a", "--b.c=d", "--help")).hasValue(3);
        assertThat(served).isEmpty();
    }

    @Test
    void listsTheCommands() {
        assertThat(run("--help")).hasValue(0);
        assertThat(out.toString(UTF_8)).contains("count WORD...", "Counts words.");
    }

    @ParameterizedTest
    @CsvSource({"cuont, cuont", "--token=hunter2, --token"})
    void refusesWhatItDoesNotKnow(String argument, String shown) {
        assertThat(run(argument)).hasValue(2);
        assertThat(err.toString(UTF_8).lines()).first().isEqualTo("Unknown command or option: " + shown);
        assertThat(served).isEmpty();
    }

    private OptionalInt run(String... arguments) {
        var count = new JarCommand("count WORD...", "Counts words.", (words, output, errors) -> words.size());
        return new CommandLine(List.of(count), served::add)
                .run(List.of(arguments), new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    }
}
