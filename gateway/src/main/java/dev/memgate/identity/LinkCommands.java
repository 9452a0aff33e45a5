package dev.memgate.identity;

import dev.memgate.audit.AuditLog;
import dev.memgate.command.CommandContext;
import dev.memgate.command.JarCommand;
import dev.memgate.http.PublicUrl;
import dev.memgate.team.Members;
import dev.memgate.team.NameRules;
import dev.memgate.team.Roles;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;

/** The jar commands that print a sign-in link. They need the gateway's settings, and work whether or not it is running. */
public final class LinkCommands {

    public static final JarCommand ADMIN_LINK = new JarCommand(
            "admin-link", "Prints a one-time link that signs in as the administrator.", LinkCommands::adminLink);

    public static final JarCommand SIGN_IN_LINK = new JarCommand(
            "sign-in-link PERSON_ID",
            "Prints a one-time link for somebody who joined by invitation and has lost their session.",
            LinkCommands::signInLink);

    private LinkCommands() {}

    private static int adminLink(List<String> arguments, PrintStream out, PrintStream err) {
        return arguments.isEmpty() ? print(SignInLinks::forAdministrator, out, err) : usage(ADMIN_LINK, err);
    }

    private static int signInLink(List<String> arguments, PrintStream out, PrintStream err) {
        UUID id = arguments.size() == 1 ? NameRules.id(arguments.get(0)) : null;
        return id == null ? usage(SIGN_IN_LINK, err) : print(links -> links.forInvited(id), out, err);
    }

    /** Starts what a command needs to make {@link SignInLinks}. The caller closes it. */
    public static ConfigurableApplicationContext openContext(Map<String, String> variables) {
        return CommandContext.open(
                variables,
                SignInLinks.class,
                Members.class,
                Roles.class,
                PublicUrl.class,
                AuditLog.class,
                SimpleMeterRegistry.class);
    }

    private static int print(Function<SignInLinks, Mono<String>> link, PrintStream out, PrintStream err) {
        try (var context = openContext(System.getenv())) {
            String url = link.apply(context.getBean(SignInLinks.class)).block();
            if (url == null) {
                err.println(
                        "Nobody with that id joined by invitation. People from an identity provider sign in there.");
                return 1;
            }
            out.println(url);
            return 0;
        }
    }

    private static int usage(JarCommand command, PrintStream err) {
        err.println("Usage: java -jar memgate.jar " + command.usage());
        return 2;
    }
}
