package dev.memgate.settings;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.web.context.reactive.StandardReactiveWebEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Environment variables as the source of settings. */
public final class EnvironmentVariables {

    private static final String SOURCE = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;

    private EnvironmentVariables() {}

    /** Makes the application read these variables in place of the process's own, and check them before it starts. */
    public static SpringApplication configure(SpringApplication application, Map<String, String> variables) {
        ConfigurableEnvironment environment = toEnvironment(variables);
        application.setEnvironment(environment);
        boolean serving = application.getWebApplicationType() != WebApplicationType.NONE;
        application.addListeners(new LogSetup());
        if (serving) {
            application.addInitializers(context -> LogQueue.install());
        }
        application.addInitializers(context ->
                context.addBeanFactoryPostProcessor(new SettingsCheck(environment, tidy(variables), serving)));
        return application;
    }

    public static ConfigurableEnvironment toEnvironment(Map<String, String> variables) {
        var environment = new StandardReactiveWebEnvironment();
        environment
                .getPropertySources()
                .replace(SOURCE, new SystemEnvironmentPropertySource(SOURCE, new TreeMap<>(tidy(variables))));
        return environment;
    }

    /** The variable for a property such as {@code memgate.recall.cache-for}. */
    static String nameOf(String property) {
        return property.replaceAll("([a-z0-9])([A-Z])", "$1_$2")
                .replaceAll("[.-]", "_")
                .toUpperCase(Locale.ROOT);
    }

    /** An empty variable counts as unset, and the line end that a secret file or a CRLF env file leaves is dropped. */
    private static Map<String, String> tidy(Map<String, String> variables) {
        var tidy = new TreeMap<String, String>();
        variables.forEach(
                (name, value) -> tidy.put(name, value.replace("\uFEFF", "").strip()));
        tidy.values().removeIf(String::isEmpty);
        // Shells often have these set for other programs, and Spring Boot would take them as its own switches.
        tidy.keySet().removeAll(Set.of("DEBUG", "TRACE"));
        return tidy;
    }
}
