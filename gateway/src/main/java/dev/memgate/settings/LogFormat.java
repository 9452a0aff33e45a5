package dev.memgate.settings;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import dev.memgate.input.Json;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.event.KeyValuePair;
import org.springframework.boot.logging.structured.StructuredLogFormatter;

/**
 * One line for each event, whatever its text holds. An exception is written as classes and frames without its message,
 * because drivers and parsers quote their input there, and that input can be a memory.
 */
final class LogFormat {

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    private static final int FRAMES = 8;
    private static final int CAUSES = 8;

    private LogFormat() {}

    static final class TextLines implements StructuredLogFormatter<ILoggingEvent> {

        @Override
        public String format(ILoggingEvent event) {
            String logger =
                    event.getLoggerName().substring(event.getLoggerName().lastIndexOf('.') + 1);
            var line = new StringBuilder(
                    "%s %-5s %s: %s".formatted(time(event), event.getLevel(), logger, event.getFormattedMessage()));
            fields(event).forEach((key, value) -> line.append(' ' + key + '=' + value));
            return CONTROL.matcher(line).replaceAll(" ") + "\n";
        }
    }

    static final class JsonLines implements StructuredLogFormatter<ILoggingEvent> {

        @Override
        public String format(ILoggingEvent event) {
            var line = new LinkedHashMap<String, Object>();
            line.put("time", time(event));
            line.put("level", event.getLevel().toString());
            line.put("logger", event.getLoggerName());
            line.put("message", event.getFormattedMessage());
            fields(event).forEach(line::putIfAbsent);
            return Json.MAPPER.writeValueAsString(line) + "\n";
        }
    }

    private static String time(ILoggingEvent event) {
        return TIME.format(event.getInstant());
    }

    private static Map<String, Object> fields(ILoggingEvent event) {
        var fields = new LinkedHashMap<String, Object>();
        if (event.getKeyValuePairs() != null) {
            for (KeyValuePair pair : event.getKeyValuePairs()) {
                fields.put(pair.key, pair.value instanceof Number ? pair.value : String.valueOf(pair.value));
            }
        }
        if (event.getThrowableProxy() != null) {
            var causes = Stream.iterate(event.getThrowableProxy(), Objects::nonNull, IThrowableProxy::getCause);
            fields.put(
                    "exception", causes.limit(CAUSES).map(LogFormat::describe).collect(Collectors.joining(" < ")));
        }
        return fields;
    }

    private static String describe(IThrowableProxy failure) {
        return failure.getClassName() + " at "
                + Arrays.stream(failure.getStackTraceElementProxyArray())
                        .limit(FRAMES)
                        .map(StackTraceElementProxy::getStackTraceElement)
                        .toList();
    }
}
