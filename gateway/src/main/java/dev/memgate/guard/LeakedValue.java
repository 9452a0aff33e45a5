package dev.memgate.guard;

import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;

/** What a sweep looks for. It lives in this object alone: never in a table, a log or a request to a store. */
public final class LeakedValue {

    /** Anything shorter is in every other document, and could be used to read a pool by guessing. */
    private static final int MIN_LENGTH = 8;

    private static final int MAX_LENGTH = 10_000;

    private final String value;

    /** For each length of a partial match, the longest shorter one that ends at the same place (Knuth, Morris, Pratt). */
    private final int[] fallback;

    private LeakedValue(String value) {
        this.value = value;
        this.fallback = new int[value.length() + 1];
        for (int length = 2; length <= value.length(); length++) {
            fallback[length] = advance(fallback[length - 1], value.charAt(length - 1));
        }
    }

    public static LeakedValue read(JsonFields fields) {
        String value = fields.text("value", MAX_LENGTH)
                .replace("\r", "")
                .replace("\uFEFF", "")
                .strip();
        if (value.length() < MIN_LENGTH) {
            throw Problem.invalid("value", "must be at least %d characters long".formatted(MIN_LENGTH));
        }
        return new LeakedValue(value);
    }

    public boolean isIn(String text) {
        return new Scan().findsIn(text);
    }

    /** Reads one text in pieces, in linear time and blind to line endings. The value may lie across two pieces. */
    public final class Scan {

        private int matched;

        public boolean findsIn(String piece) {
            for (int i = 0; i < piece.length() && matched < value.length(); i++) {
                matched = piece.charAt(i) == '\r' ? matched : advance(matched, piece.charAt(i));
            }
            return matched == value.length();
        }
    }

    private int advance(int matched, char next) {
        int length = matched;
        while (length > 0 && value.charAt(length) != next) {
            length = fallback[length];
        }
        return value.charAt(length) == next ? length + 1 : 0;
    }
}
