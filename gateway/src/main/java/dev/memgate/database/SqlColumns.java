package dev.memgate.database;

import static java.util.Objects.requireNonNull;

import dev.memgate.input.Json;
import io.r2dbc.spi.Readable;
import java.time.Instant;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** Reads columns that the schema declares not null. */
public final class SqlColumns {

    private SqlColumns() {}

    public static String text(Readable row, String column) {
        return requireNonNull(row.get(column, String.class), column);
    }

    public static UUID uuid(Readable row, String column) {
        return requireNonNull(row.get(column, UUID.class), column);
    }

    public static long number(Readable row, String column) {
        return ((Number) requireNonNull(row.get(column), column)).longValue();
    }

    public static int integer(Readable row, String column) {
        return Math.toIntExact(number(row, column));
    }

    public static boolean flag(Readable row, String column) {
        return requireNonNull(row.get(column, Boolean.class), column);
    }

    public static Instant instant(Readable row, String column) {
        return requireNonNull(row.get(column, Instant.class), column);
    }

    public static JsonNode json(Readable row, String column) {
        return Json.MAPPER.readTree(text(row, column));
    }

    public static <E extends Enum<E>> E choice(Readable row, String column, Class<E> type) {
        return Enum.valueOf(type, text(row, column));
    }
}
