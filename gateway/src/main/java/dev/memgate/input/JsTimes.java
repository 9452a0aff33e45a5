package dev.memgate.input;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Times as JavaScript writes them. A reply holds dozens, and {@link DateTimeFormatter} takes a microsecond for each. */
public final class JsTimes {

    private static final String SHAPE = "0000-00-00T00:00:00.000Z";
    private static final DateTimeFormatter ANY_YEAR =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT);
    private static final int NANOS_PER_MILLI = 1_000_000;

    private JsTimes() {}

    /** As {@link Instant#parse}. */
    public static Instant parse(String text) {
        if (!hasShape(text)) {
            return Instant.parse(text);
        }
        try {
            return LocalDateTime.of(
                            Integer.parseInt(text, 0, 4, 10),
                            Integer.parseInt(text, 5, 7, 10),
                            Integer.parseInt(text, 8, 10, 10),
                            Integer.parseInt(text, 11, 13, 10),
                            Integer.parseInt(text, 14, 16, 10),
                            Integer.parseInt(text, 17, 19, 10),
                            Integer.parseInt(text, 20, 23, 10) * NANOS_PER_MILLI)
                    .toInstant(ZoneOffset.UTC);
        } catch (DateTimeException perhapsALeapSecond) {
            return Instant.parse(text);
        }
    }

    /** In UTC, to the millisecond. */
    public static String format(Instant instant) {
        LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        if (time.getYear() < 0 || time.getYear() > 9999) {
            return ANY_YEAR.format(time);
        }
        char[] text = SHAPE.toCharArray();
        write(text, 4, time.getYear());
        write(text, 7, time.getMonthValue());
        write(text, 10, time.getDayOfMonth());
        write(text, 13, time.getHour());
        write(text, 16, time.getMinute());
        write(text, 19, time.getSecond());
        write(text, 23, time.get(ChronoField.MILLI_OF_SECOND));
        return new String(text);
    }

    private static boolean hasShape(String text) {
        boolean same = text.length() == SHAPE.length();
        for (int i = 0; same && i < SHAPE.length(); i++) {
            char c = text.charAt(i);
            same = SHAPE.charAt(i) == '0' ? c >= '0' && c <= '9' : c == SHAPE.charAt(i);
        }
        return same;
    }

    private static void write(char[] text, int end, int number) {
        for (int at = end - 1, rest = number; rest > 0; at--, rest /= 10) {
            text[at] = (char) ('0' + rest % 10);
        }
    }
}
