package dev.memgate.command;

import java.io.PrintStream;
import java.util.List;

/**
 * Something that the jar does instead of serving.
 *
 * @param usage its name, followed by its arguments if it has any
 */
public record JarCommand(String usage, String summary, Action action) {

    public interface Action {

        /** Takes the arguments after the command's name, and gives the exit status. */
        int run(List<String> arguments, PrintStream out, PrintStream err);
    }

    String name() {
        return usage.split(" ", 2)[0];
    }
}
