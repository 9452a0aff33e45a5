package dev.memgate.command;

import dev.memgate.settings.StartFailures;
import java.io.PrintStream;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Decides from the arguments whether to serve or to run a command, and reports what stops either. */
public record CommandLine(List<JarCommand> commands, Consumer<List<String>> serve) {

    /** Spring Boot's way to give a setting as an argument, such as {@code --server.port=9000}. */
    private static final Pattern PROPERTY = Pattern.compile("--[\\w-]+\\.[^=]+=.*");

    /** The exit status, or nothing if the gateway is now serving. */
    public OptionalInt run(List<String> arguments, PrintStream out, PrintStream err) {
        try {
            if (arguments.stream().allMatch(PROPERTY.asMatchPredicate())) {
                serve.accept(arguments);
                return OptionalInt.empty();
            }
            return OptionalInt.of(dispatch(arguments, out, err));
        } catch (RuntimeException failure) {
            StartFailures.explain(failure)
                    .ifPresentOrElse(
                            reason -> reason.lines().forEach(line -> err.println("Memgate cannot start: " + line)),
                            () -> failure.printStackTrace(err));
            return OptionalInt.of(1);
        }
    }

    private int dispatch(List<String> arguments, PrintStream out, PrintStream err) {
        String name = arguments.get(0);
        if (Set.of("--help", "-h", "help").contains(name)) {
            out.print(help());
            return 0;
        }
        for (JarCommand command : commands) {
            if (command.name().equals(name)) {
                return command.action().run(arguments.subList(1, arguments.size()), out, err);
            }
        }
        String unknown = arguments.stream()
                .filter(PROPERTY.asMatchPredicate().negate())
                .findFirst()
                .orElse(name);
        // What follows an equals sign may be a secret.
        err.printf("Unknown command or option: %s%n%n%s", unknown.split("=", 2)[0], help());
        return 2;
    }

    private String help() {
        var help = new StringBuilder("""
                Usage: java -jar memgate.jar [COMMAND]

                With no command, runs the gateway. Settings are environment variables: see docs/configuration.md.

                Commands:
                """);
        commands.forEach(command -> help.append("  %s\n      %s\n".formatted(command.usage(), command.summary())));
        return help.append("  --help\n      Prints this text.\n").toString();
    }
}
