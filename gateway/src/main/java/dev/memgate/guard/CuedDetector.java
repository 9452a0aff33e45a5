package dev.memgate.guard;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds one kind of text. The expression is tried only where one of its cues stands, and must repeat possessively or
 * within bounds, so that a scan is linear.
 *
 * @param cues in lower case
 * @param pattern matches from the cue on; its first group that took part is what was sought, or else the whole match is
 */
record CuedDetector(String kind, List<String> cues, Pattern pattern, Predicate<String> confirms) {
    /** Not within a word, though an escape such as {@code \n} or {@code %3D} may come just before. */
    private static final String WORD_START = "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt])|(?<=%[0-9A-Fa-f]{2}))";

    /** A key that its own prefix gives away. */
    static CuedDetector key(String kind, String cues, String regex) {
        return of(kind, cues, WORD_START + "(?:" + regex + ")", key -> !HarmlessValues.isMasked(key));
    }

    static CuedDetector of(String kind, String cues, String regex, Predicate<String> confirms) {
        return new CuedDetector(kind, List.of(cues.split("\\|", -1)), Pattern.compile(regex), confirms);
    }

    CuedDetector onlyIf(Predicate<String> condition) {
        return new CuedDetector(kind, cues, pattern, confirms.and(condition));
    }

    Matcher matcher(String text) {
        return pattern.matcher(text).useTransparentBounds(true);
    }

    /** What was sought in a match, unless it only looks like it. */
    Optional<FlaggedSpan> confirmed(Matcher match) {
        int group = soughtGroup(match);
        return confirms.test(match.group(group))
                ? Optional.of(new FlaggedSpan(match.start(group), match.end(group), kind))
                : Optional.empty();
    }

    private static int soughtGroup(Matcher matcher) {
        for (int group = 1; group <= matcher.groupCount(); group++) {
            if (matcher.start(group) >= 0) {
                return group;
            }
        }
        return 0;
    }
}
