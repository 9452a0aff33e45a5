package dev.memgate.guard;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** A named regular expression of a team's own. It is RE2, which never backtracks. */
public record TeamPattern(String name, Pattern pattern) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]*");
    private static final Pattern REPEAT = Pattern.compile("(\\)?)\\{(?:\\d*,)?(\\d{1,9}),?}");
    private static final int MAX_NAME = 40;
    private static final int MAX_LENGTH = 500;
    private static final int MAX_PROGRAM = 1_000;
    private static final int MAX_UNROLLED = 10_000;

    static TeamPattern read(JsonFields fields) {
        fields.only("name", "pattern");
        String name = fields.text("name", MAX_NAME).strip().toLowerCase(Locale.ROOT);
        if (!NAME.matches(name)) {
            throw Problem.invalid(fields.path("name"), "must be made of letters, digits, - and _");
        }
        return new TeamPattern(name, compile(fields.text("pattern", MAX_LENGTH), fields.path("pattern")));
    }

    ObjectNode toJson() {
        return Json.object().put("name", name).put("pattern", pattern.pattern());
    }

    boolean isIn(String text) {
        return pattern.matcher(text).find();
    }

    List<FlaggedSpan> find(String text) {
        var spans = new ArrayList<FlaggedSpan>();
        Matcher matcher = pattern.matcher(new Metered(text, name));
        while (matcher.find()) {
            if (matcher.end() > matcher.start()) {
                spans.add(new FlaggedSpan(matcher.start(), matcher.end(), name));
            }
        }
        return spans;
    }

    private static Pattern compile(String source, String field) {
        try {
            Pattern pattern = unrolled(source) > MAX_UNROLLED ? null : Pattern.compile(source);
            if (pattern == null || pattern.programSize() > MAX_PROGRAM) {
                throw Problem.invalid(field, "is too complex; use smaller counts in {…}");
            }
            if (pattern.matcher("").find()) {
                throw Problem.invalid(field, "must not match empty text");
            }
            return pattern;
        } catch (PatternSyntaxException e) {
            throw Problem.invalid(field, "is not an RE2 expression: " + e.getDescription());
        }
    }

    /** RE2/J unrolls nested counts while it compiles, so they are estimated first, as if all groups were nested. */
    private static double unrolled(String source) {
        double ofGroups = 1;
        double ofOthers = 1;
        Matcher repeat = REPEAT.matcher(source);
        while (repeat.find()) {
            int count = Math.max(1, Integer.parseInt(repeat.group(2)));
            if (repeat.group(1).isEmpty()) {
                ofOthers = Math.max(ofOthers, count);
            } else {
                ofGroups *= count;
            }
        }
        return ofGroups * ofOthers;
    }

    /** One RE2 search is linear, but finding every match of {@code a.*z|a} is not. This stops such a scan. */
    private static final class Metered implements CharSequence {
        private static final int READS_PER_CHARACTER = 40;
        private static final int FREE_READS = 100_000;

        private final String text;
        private final String patternName;
        private long readsLeft;

        Metered(String text, String patternName) {
            this.text = text;
            this.patternName = patternName;
            this.readsLeft = FREE_READS + (long) READS_PER_CHARACTER * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw Problem.of(
                        GuardError.PATTERN_TOO_SLOW,
                        "The team's pattern %s takes too long on this text.".formatted(patternName));
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
