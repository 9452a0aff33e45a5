package dev.memgate.report;

import static java.util.Objects.requireNonNull;

import dev.memgate.input.Json;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;

/** The version of Memgate's own hooks: that which this gateway serves, and that which a laptop reports. */
@Component
public class HooksVersion {
    private static final Pattern USER_AGENT = Pattern.compile("memgate-hooks/(\\d{1,6}\\.\\d{1,6}\\.\\d{1,6})(?!\\d)");

    private final String current;

    HooksVersion() throws IOException {
        byte[] manifest = new ClassPathResource("connect/package.json").getContentAsByteArray();
        current = requireNonNull(of("memgate-hooks/" + Json.body(manifest).text("version", 100)));
    }

    /** Three numbers with dots between them. */
    public String current() {
        return current;
    }

    /** Null if the client is not the hooks. */
    static @Nullable String of(@Nullable String userAgent) {
        Matcher version = USER_AGENT.matcher(String.valueOf(userAgent));
        return version.lookingAt() ? version.group(1) : null;
    }
}
