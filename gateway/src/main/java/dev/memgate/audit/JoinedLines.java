package dev.memgate.audit;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Many values as one parameter, for {@code string_to_array(…, chr(10))}. The driver is slow to escape an array of JSON. */
final class JoinedLines {

    private JoinedLines() {}

    /** No value may be empty or hold a line feed, which compact JSON never does. */
    static <T> String of(List<T> items, Function<T, Object> value) {
        var lines = new StringJoiner("\n");
        items.forEach(item -> lines.add(value.apply(item).toString()));
        return lines.toString();
    }
}
