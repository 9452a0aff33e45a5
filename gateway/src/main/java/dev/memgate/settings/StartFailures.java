package dev.memgate.settings;

import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;

/** Finds the setting behind a failed start. Spring's own messages are not passed on, because they quote values. */
public final class StartFailures {

    private static final Map<Class<?>, String> FORMS = Map.of(
            Integer.class, "a whole number",
            Long.class, "a whole number",
            Double.class, "a number",
            Boolean.class, "true or false",
            Duration.class, "a whole number with a unit of time, such as 500ms, 30s or 7d",
            DataSize.class, "a size such as 512KB or 10MB",
            InetAddress.class, "an address of this machine, such as 127.0.0.1 or 0.0.0.0",
            URI.class, "a URL");

    private StartFailures() {}

    /** One line for each wrong setting, or nothing if the failure is of another kind. */
    public static Optional<String> explain(Throwable failure) {
        return cause(failure, BadSetting.class)
                .map(Throwable::getMessage)
                .or(() -> cause(failure, BindException.class).map(StartFailures::unreadable))
                .or(() -> cause(failure, PortInUseException.class)
                        .map(busy ->
                                "SERVER_PORT is %d, which another program is listening on.".formatted(busy.getPort())));
    }

    private static String unreadable(BindException failure) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(
                failure.getTarget().getType().toClass());
        String choices = Arrays.toString(type.getEnumConstants()).replaceAll("[\\[\\]]", "");
        String form = type.isEnum()
                ? "one of " + choices.toLowerCase(Locale.ROOT)
                : FORMS.getOrDefault(type, "as docs/configuration.md describes");
        return "%s must be %s."
                .formatted(EnvironmentVariables.nameOf(failure.getName().toString()), form);
    }

    private static <T> Optional<T> cause(Throwable failure, Class<T> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }
}
