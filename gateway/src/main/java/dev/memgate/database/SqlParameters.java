package dev.memgate.database;

import io.r2dbc.spi.Parameters;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Values for {@code bind} that it does not take as they are. */
public final class SqlParameters {

    private SqlParameters() {}

    public static <T> Object nullable(@Nullable T value, Class<T> type) {
        return value == null ? Parameters.in(type) : value;
    }

    /** One array, for {@code = ANY(:name)}. A collection would be spread into a parameter for each item. */
    public static String[] texts(Collection<String> values) {
        return values.toArray(String[]::new);
    }

    /**
     * SQL for "is in this array", for a statement that runs all the time. PostgreSQL plans one anew for each call if it
     * can see the array's size, which costs more than finding the rows.
     */
    public static String isIn(String array) {
        return " = ANY (ARRAY(SELECT unnest(" + array + ")))";
    }

    public static Long[] numbers(Collection<Long> values) {
        return values.toArray(Long[]::new);
    }
}
