package dev.memgate;

import dev.memgate.audit.VerifyAuditCommand;
import dev.memgate.backup.BackupCommands;
import dev.memgate.command.CommandLine;
import dev.memgate.command.JarCommand;
import dev.memgate.demo.DemoCommand;
import dev.memgate.identity.LinkCommands;
import dev.memgate.settings.EnvironmentVariables;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
@ConfigurationPropertiesScan
public class Memgate {

    private static final List<JarCommand> COMMANDS = List.of(
            new JarCommand(
                    "verify-audit FILE [--key FINGERPRINT]",
                    "Checks an audit export offline, with no database or secret.",
                    VerifyAuditCommand::run),
            new BackupCommands(System.getenv()).backup(),
            new BackupCommands(System.getenv()).restore(),
            LinkCommands.ADMIN_LINK,
            LinkCommands.SIGN_IN_LINK,
            DemoCommand.COMMAND);

    public static void main(String[] args) {
        new CommandLine(COMMANDS, options -> application(System.getenv()).run(options.toArray(String[]::new)))
                .run(List.of(args), System.out, System.err)
                .ifPresent(System::exit);
    }

    /** The gateway, configured by these variables in place of the process's own. */
    public static SpringApplication application(Map<String, String> variables) {
        return EnvironmentVariables.configure(new SpringApplication(Memgate.class), variables);
    }

    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }
}
