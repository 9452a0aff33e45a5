package dev.memgate.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.command.JarCommand;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The variables of one install, and the commands as its operator runs them. */
public record Install(Map<String, String> variables) {

    static final String SECRET = "the-secret-of-the-backups-0123456789";

    public record Outcome(int status, String output) {

        public Outcome succeeds() {
            assertThat(status).as(output).isZero();
            return this;
        }

        public void fails(String... words) {
            assertThat(output).contains(words).doesNotContain("\tat ");
            assertThat(status).as(output).isOne();
        }
    }

    /** An empty URL stands for the embedded database. */
    public static Install of(String databaseUrl, Path home) {
        return new Install(Map.of(
                "MEMGATE_DATABASE_URL",
                databaseUrl,
                "MEMGATE_HOME",
                home.toString(),
                "MEMGATE_SECRET",
                SECRET,
                "MEMGATE_DATABASE_TIMEOUT",
                "30s"));
    }

    public Install with(String variable, String value) {
        var changed = new HashMap<>(variables);
        changed.put(variable, value);
        return new Install(changed);
    }

    public Outcome backup(Path file) {
        return run(new BackupCommands(variables).backup(), file.toString());
    }

    public Outcome restore(Path file) {
        return run(new BackupCommands(variables).restore(), file.toString());
    }

    static Outcome run(JarCommand command, String... arguments) {
        var bytes = new ByteArrayOutputStream();
        var stream = new PrintStream(bytes, true, UTF_8);
        int status = command.action().run(List.of(arguments), stream, stream);
        return new Outcome(status, bytes.toString(UTF_8));
    }
}
