package dev.memgate.audit;

import dev.memgate.memory.Problem;
import java.time.Instant;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in the order of a search, which goes backwards. Its text is a search's cursor. */
record SearchPlace(int segment, Instant time, long seq) {

    static final Comparator<SearchPlace> NEWEST_FIRST = Comparator.comparingInt(SearchPlace::segment)
            .thenComparing(SearchPlace::time)
            .thenComparingLong(SearchPlace::seq)
            .reversed();

    private static final Pattern CURSOR = Pattern.compile("(\\d{1,9})\\.(\\d{1,17})\\.(\\d{1,18})");

    static SearchPlace parse(String cursor) {
        Matcher parts = CURSOR.matcher(cursor.strip());
        if (!parts.matches()) {
            throw Problem.invalid("cursor", "must be the next of an earlier page");
        }
        Instant time = PackedEvent.timeOf(Long.parseLong(parts.group(2)));
        return new SearchPlace(Integer.parseInt(parts.group(1)), time, Long.parseLong(parts.group(3)));
    }

    boolean isOlderThan(SearchPlace other) {
        return NEWEST_FIRST.compare(this, other) > 0;
    }

    String cursor() {
        return segment + "." + PackedEvent.microsOf(time) + "." + seq;
    }
}
