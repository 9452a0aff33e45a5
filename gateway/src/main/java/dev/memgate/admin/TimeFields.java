package dev.memgate.admin;

import dev.memgate.input.JsonFields;
import dev.memgate.input.PrintedTimes;
import dev.memgate.memory.Problem;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time from a query or a body. */
public final class TimeFields {

    /** Where URL decoding has turned an offset's plus sign into a space. */
    private static final Pattern LOST_PLUS =
            Pattern.compile("(?i)(^[\\d-]{8,10}[T ][\\d:.,]+|GMT(?= [01])|(?<=\\d) ) (?=\\d\\d)");

    // The years 1 to 9999, at any offset.
    private static final Instant EARLIEST = LocalDate.of(1, 1, 1).atStartOfDay().toInstant(ZoneOffset.MAX);
    private static final Instant LATEST =
            LocalDate.of(10_000, 1, 1).atStartOfDay().toInstant(ZoneOffset.MIN);

    private TimeFields() {}

    /** A time with its zone, or a date, which stands for its start in UTC. Null when absent. */
    public static @Nullable Instant read(JsonFields fields, String key) {
        String given = fields.optionalText(key, PrintedTimes.MAX_LENGTH);
        if (given == null) {
            return null;
        }
        Temporal read = PrintedTimes.parse(LOST_PLUS.matcher(given.strip()).replaceFirst("$1+"), fields.path(key));
        if (read instanceof LocalDateTime) {
            throw Problem.invalid(fields.path(key), "is ambiguous without a zone; add one, as in 2026-01-31T09:00:00Z");
        }
        Instant time =
                read instanceof LocalDate day ? day.atStartOfDay().toInstant(ZoneOffset.UTC) : Instant.from(read);
        if (time.isBefore(EARLIEST) || !time.isBefore(LATEST)) {
            throw Problem.invalid(fields.path(key), "must be in the years 1 to 9999");
        }
        return time.truncatedTo(ChronoUnit.MICROS);
    }

    /** Refuses a range that can hold nothing, which is likelier a slip than a wish. */
    public static void requireOrder(@Nullable Instant since, @Nullable Instant until) {
        if (since != null && until != null && !since.isBefore(until)) {
            throw Problem.invalid("until", "must be later than since");
        }
    }
}
