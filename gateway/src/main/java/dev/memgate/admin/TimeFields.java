package dev.memgate.admin;

import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Reads a time from a query or a body. */
public final class TimeFields {

    private TimeFields() {}

    /** An RFC 3339 time, or a date, which stands for its start in UTC. Null when absent. */
    public static @Nullable Instant read(JsonFields fields, String key) {
        String given = fields.optionalText(key, 64);
        if (given == null) {
            return null;
        }
        // A space is either the separator that RFC 3339 allows, or an offset's plus sign after URL decoding.
        String text = given.strip().replaceFirst("^(.{10}) ", "$1T").replace(' ', '+');
        try {
            OffsetDateTime time = text.length() <= 10
                    ? LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC)
                    : OffsetDateTime.parse(text);
            if (time.getYear() >= 1 && time.getYear() <= 9999) {
                return time.toInstant().truncatedTo(ChronoUnit.MICROS);
            }
        } catch (DateTimeParseException e) {
            throw notATime(fields, key);
        }
        throw notATime(fields, key);
    }

    /** Refuses a range that can hold nothing, which is likelier a slip than a wish. */
    public static void requireOrder(@Nullable Instant since, @Nullable Instant until) {
        if (since != null && until != null && !since.isBefore(until)) {
            throw Problem.invalid("until", "must be later than since");
        }
    }

    private static Problem notATime(JsonFields fields, String key) {
        return Problem.invalid(
                fields.path(key), "must be a date, or a time with its zone, such as 2026-01-31T09:00:00Z");
    }
}
