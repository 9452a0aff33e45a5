package dev.memgate.settings;

import java.util.Map;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Hands {@link LogSettings} to Spring Boot just before it sets up logging, which is long before there are beans. */
final class LogSetup implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        ConfigurableEnvironment environment = event.getEnvironment();
        LogSettings settings = Binder.get(environment).bindOrCreate("memgate.log", LogSettings.class);
        Class<?> format = settings.isCollected() ? LogFormat.JsonLines.class : LogFormat.TextLines.class;
        Map<String, Object> properties = Map.of(
                "logging.level.dev.memgate",
                settings.level().name(),
                "logging.structured.format.console",
                format.getName());
        environment.getPropertySources().addLast(new MapPropertySource("log", properties));
    }

    @Override
    public int getOrder() {
        return LoggingApplicationListener.DEFAULT_ORDER - 1;
    }
}
