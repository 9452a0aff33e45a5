package dev.memgate.settings;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What goes to standard output.
 *
 * @param level one of {@code debug}, {@code info}, {@code warn} and {@code error}. With {@code debug} there is a line
 *     for every call
 * @param format either {@code text} or {@code json}
 */
@ConfigurationProperties("memgate.log")
public record LogSettings(
        @DefaultValue("info") Level level,
        @DefaultValue("text") Format format) {

    /** JSON is for a collector, which must get neither other lines nor credentials. */
    public boolean isCollected() {
        return format == Format.JSON;
    }

    public enum Level {
        DEBUG,
        INFO,
        WARN,
        ERROR
    }

    public enum Format {
        TEXT,
        JSON
    }
}
