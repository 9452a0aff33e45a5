package dev.memgate.input;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.memory.Problem;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads dates and times as programs print them, in English. What could mean two instants is refused with the reason. */
public final class PrintedTimes {

    public static final int MAX_LENGTH = 128;

    /** Parts the zone from the rest. Go and JavaScript add a name after the offset, and {@code date} adds the year. */
    private static final Pattern ZONED =
            Pattern.compile("(?<local>.*?(?:\\d:\\d\\d(?::\\d\\d)?|T\\d{6})(?:\\.\\d+)?(?: [AP]M)?(?: \\d{4})?)"
                    + "(?: ?(?:GMT|UTC)?(?<offset>Z|[+-][\\d:]+))?(?:[ \\[](?<name>[\\w/+-]+?)]?)??"
                    + "(?<year> \\d{4})?(?: \\(.*\\)| M=[+-][\\d.]+)?");

    /** An underscore stands for the time of day. */
    private static final List<DateTimeFormatter> LAYOUTS = Stream.of(
                    "uuuu-MM-dd['T'_]",
                    "uuuu-MM-dd _",
                    "uuuuMMdd['T'_]",
                    "uuuu/MM/dd[ _]",
                    "[EEE[,] ]d MMM uuuu[ _]",
                    "[EEE ]MMM d[,] uuuu[[,] _]",
                    "EEE MMM d _ uuuu")
            .flatMap(layout -> Stream.of(
                    formatter(layout, "H:mm[:ss", "]"),
                    formatter(layout, "h:mm[:ss", "] a"),
                    formatter(layout, "HHmmss[", "]")))
            .toList();

    /**
     * The JDK's zone names guess between meanings and follow summer time, so these are fixed here. CST, IST, BST and AST
     * are left out because each is in wide use for more than one offset.
     */
    private static final Map<String, Integer> HOURS_OF_NAMES = Map.ofEntries(
            entry("UTC", 0),
            entry("GMT", 0),
            entry("UT", 0),
            entry("WET", 0),
            entry("WEST", 1),
            entry("CET", 1),
            entry("CEST", 2),
            entry("EET", 2),
            entry("EEST", 3),
            entry("MSK", 3),
            entry("HKT", 8),
            entry("JST", 9),
            entry("KST", 9),
            entry("AEST", 10),
            entry("AEDT", 11),
            entry("NZST", 12),
            entry("NZDT", 13),
            entry("EDT", -4),
            entry("EST", -5),
            entry("CDT", -5),
            entry("MDT", -6),
            entry("MST", -7),
            entry("PDT", -7),
            entry("PST", -8));

    private PrintedTimes() {}

    /**
     * Gives an {@link Instant}, or a {@link LocalDateTime} or {@link LocalDate} if the text says no more than that.
     *
     * @param field the name under which a {@link Problem} is thrown
     */
    public static Temporal parse(String given, String field) {
        String text = given.replaceAll("[\\h\\s]+", " ")
                .strip()
                .toUpperCase(Locale.ROOT)
                .replaceFirst("(?<=\\d\\d),(?=\\d)", ".");
        Matcher parts = ZONED.matcher(text);
        if (!parts.matches()) {
            return local(text, field);
        }
        Temporal local = local(parts.group("local") + requireNonNullElse(parts.group("year"), ""), field);
        String offset = parts.group("offset");
        String name = parts.group("name");
        if (!(local instanceof LocalDateTime time) || (offset == null && name == null)) {
            return local;
        }
        try {
            return time.toInstant(offset != null ? ZoneOffset.of(offset) : offsetOf(name, time, field));
        } catch (DateTimeException e) {
            throw Problem.invalid(field, "has an offset that is not valid; give one such as +01:00");
        }
    }

    private static Temporal local(String text, String field) {
        for (DateTimeFormatter layout : LAYOUTS) {
            try {
                return (Temporal) layout.parseBest(text, LocalDateTime::from, LocalDate::from);
            } catch (DateTimeParseException e) {
                // There is a cause only when the layout fits and its values do not.
                if (e.getCause() != null) {
                    throw Problem.invalid(field, "names a day or time that does not exist, or the wrong weekday");
                }
            }
        }
        throw Problem.invalid(
                field,
                text.matches("\\d\\d?[/.-]\\d\\d?[/.-]\\d.*")
                        ? "is ambiguous, since either the day or the month may come first; write it as 2026-01-31"
                        : "must be a date or a time, such as 2026-01-31 or 2026-01-31T09:00:00Z");
    }

    private static ZoneOffset offsetOf(String name, LocalDateTime time, String field) {
        Integer hours = HOURS_OF_NAMES.get(name);
        if (hours != null) {
            return ZoneOffset.ofHours(hours);
        }
        List<ZoneOffset> offsets = ZoneId.getAvailableZoneIds().stream()
                .filter(id -> id.contains("/") && id.equalsIgnoreCase(name))
                .findAny()
                .map(id -> ZoneId.of(id).getRules().getValidOffsets(time))
                .orElseThrow(() -> Problem.invalid(
                        field, "has a zone name that is ambiguous or unknown; give an offset such as +01:00"));
        if (offsets.size() != 1) {
            throw Problem.invalid(
                    field, "is ambiguous, since that zone's clocks skip or repeat it; give an offset such as +01:00");
        }
        return offsets.get(0);
    }

    private static DateTimeFormatter formatter(String layout, String beforeFraction, String afterFraction) {
        String[] around = layout.split("_", -1);
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(around[0] + beforeFraction)
                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                .appendPattern(afterFraction + around[1])
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
