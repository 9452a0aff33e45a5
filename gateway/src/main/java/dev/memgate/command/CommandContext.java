package dev.memgate.command;

import dev.memgate.database.DatabaseConfiguration;
import dev.memgate.secret.GivenSecrets;
import dev.memgate.secret.SecretConfiguration;
import dev.memgate.settings.DataHome;
import dev.memgate.settings.EnvironmentVariables;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** For a command that needs the gateway's data, whether or not the gateway is running. No port opens, no worker runs. */
public final class CommandContext {

    private CommandContext() {}

    /** Starts the settings, the clock, the database, the secret and the given beans. The caller closes the context. */
    public static ConfigurableApplicationContext open(Map<String, String> variables, Class<?>... beans) {
        return run(Foundation.class, variables, beans);
    }

    /** Starts the settings, the home and {@link GivenSecrets}, for a command that must not migrate the database. */
    public static ConfigurableApplicationContext openSettings(Map<String, String> variables) {
        return run(Settings.class, variables);
    }

    private static ConfigurableApplicationContext run(Class<?> base, Map<String, String> variables, Class<?>... beans) {
        var application = new SpringApplication(base);
        application.addPrimarySources(List.of(beans));
        application.setWebApplicationType(WebApplicationType.NONE);
        var quiet = new HashMap<>(variables);
        quiet.put("MEMGATE_LOG_LEVEL", "warn");
        return EnvironmentVariables.configure(application, quiet).run();
    }

    // Neither is a @Configuration, which the gateway's component scan would pick up.
    @ConfigurationPropertiesScan("dev.memgate")
    @Import({DataHome.class, GivenSecrets.class})
    static class Settings {}

    @Import({Settings.class, DatabaseConfiguration.class, SecretConfiguration.class})
    static class Foundation {

        @Bean
        Clock clock() {
            return Clock.systemUTC();
        }

        @Bean
        DatabaseConfiguration.Visitor visitor() {
            return new DatabaseConfiguration.Visitor();
        }
    }
}
