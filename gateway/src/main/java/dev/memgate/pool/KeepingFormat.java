package dev.memgate.pool;

import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The keys of a policy that make up {@link Policy.Keeping}. */
final class KeepingFormat {
    static final String RETENTION = "retention";
    static final String URL_CONTENT = "urlContent";
    static final String NO_CAPTURES = "none";

    private static final Pattern TIME = Pattern.compile("(\\d{1,10})\\s*([dhms])");
    private static final Duration LONGEST = Duration.ofDays(36_500);
    /** The largest first. */
    private static final List<Map.Entry<String, Long>> UNITS =
            List.of(Map.entry("d", 86_400L), Map.entry("h", 3600L), Map.entry("m", 60L), Map.entry("s", 1L));

    private KeepingFormat() {}

    static Policy.Keeping read(JsonFields policy, String captures) {
        JsonFields retention = policy.object(RETENTION).only("transcripts", "notes");
        return new Policy.Keeping(
                !captures.equals(NO_CAPTURES),
                time(retention, "transcripts"),
                time(retention, "notes"),
                policy.choice(URL_CONTENT, Map.of("allow", true, "refuse", false), true));
    }

    static void write(Policy.Keeping keeping, ObjectNode policy) {
        policy.put(URL_CONTENT, keeping.urlContent() ? "allow" : "refuse")
                .putObject(RETENTION)
                .put("transcripts", printed(keeping.transcriptsFor()))
                .put("notes", printed(keeping.notesFor()));
    }

    /** A capital M is refused, since whoever means six months would get six minutes. */
    private static @Nullable Duration time(JsonFields retention, String key) {
        if (!retention.has(key)) {
            return null;
        }
        String given = retention.raw(key).asString("").strip();
        Matcher parts = TIME.matcher(given.toLowerCase(Locale.ROOT));
        return UNITS.stream()
                .filter(unit -> !given.endsWith("M")
                        && parts.matches()
                        && parts.group(2).equals(unit.getKey()))
                .map(unit -> Duration.ofSeconds(Long.parseLong(parts.group(1)) * unit.getValue()))
                .filter(time -> !time.isZero() && time.compareTo(LONGEST) <= 0)
                .findFirst()
                .orElseThrow(() -> Problem.invalid(
                        retention.path(key),
                        "must be from 1s to 36500d, in days (90d), hours (12h), minutes (5m) or seconds (30s)"));
    }

    private static @Nullable String printed(@Nullable Duration time) {
        return time == null
                ? null
                : UNITS.stream()
                        .filter(unit -> time.toSeconds() % unit.getValue() == 0)
                        .map(unit -> time.toSeconds() / unit.getValue() + unit.getKey())
                        .findFirst()
                        .orElseThrow();
    }
}
