package dev.memgate.demo;

import static java.util.Objects.requireNonNull;

import dev.memgate.command.JarCommand;
import dev.memgate.http.PublicUrl;
import dev.memgate.identity.LinkCommands;
import dev.memgate.identity.SignInLinks;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.springframework.r2dbc.core.DatabaseClient;

/** {@code demo}. Like {@code admin-link} it needs the gateway's settings; unlike it, the gateway must be running. */
public final class DemoCommand {

    public static final JarCommand COMMAND = new JarCommand(
            "demo",
            "Fills a running, empty gateway with sample teams and traffic.",
            (arguments, out, err) -> run(System.getenv(), arguments, out, err));

    private DemoCommand() {}

    static int run(Map<String, String> variables, List<String> arguments, PrintStream out, PrintStream err) {
        if (!arguments.isEmpty()) {
            err.println("Usage: java -jar memgate.jar demo");
            return 2;
        }
        try (var context = LinkCommands.openContext(variables)) {
            if (isInUse(context.getBean(DatabaseClient.class))) {
                err.println(
                        "This gateway is in use. The demo fills only an empty one: give it a MEMGATE_HOME of its own.");
                return 1;
            }
            var client = new DemoClient(context.getBean(PublicUrl.class).origin());
            SignInLinks links = context.getBean(SignInLinks.class);
            client.requireGateway();
            client.signIn(requireNonNull(links.forAdministrator().block()));
            new DemoSamples(client).fill();
            out.println("Made the sample teams and their traffic. This link signs you in, once:");
            out.println(links.forAdministrator().block());
            return 0;
        } catch (DemoClient.Failure failure) {
            err.println(failure.getMessage());
            return 1;
        }
    }

    /** A first run makes the team "default" and the administrator, so those alone are no sign of use. */
    private static boolean isInUse(DatabaseClient database) {
        return database.sql("""
                        SELECT 1 WHERE EXISTS (SELECT FROM team WHERE name <> 'default') OR EXISTS (SELECT FROM document)
                            OR EXISTS (SELECT FROM member WHERE subject IS DISTINCT FROM 'administrator')""").fetch().first().blockOptional().isPresent();
    }
}
