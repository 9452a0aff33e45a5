package dev.memgate.guard.names;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds one kind of secret in a name. The expression is tried only where one of its cues stands.
 *
 * @param cues in lower case
 * @param pattern matches from the cue on; its first group that took part is what was sought, or else the whole match is
 */
record NameDetector(List<String> cues, Pattern pattern, Predicate<String> confirms) {

    /** Not within a word, though an escape such as {@code \n} or {@code %3D} may come just before. */
    private static final String WORD_START = "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt])|(?<=%[0-9A-Fa-f]{2}))";

    /** A key that its own prefix gives away. */
    static NameDetector key(String cues, String regex) {
        return of(cues, WORD_START + "(?:" + regex + ")", key -> !HarmlessInNames.isMasked(key));
    }

    static NameDetector of(String cues, String regex, Predicate<String> confirms) {
        return new NameDetector(List.of(cues.split("\\|", -1)), Pattern.compile(regex), confirms);
    }

    NameDetector onlyIf(Predicate<String> condition) {
        return new NameDetector(cues, pattern, confirms.and(condition));
    }

    /** The folded name has its ASCII letters in lower case. */
    boolean findsIn(String name, String folded) {
        for (String cue : cues) {
            for (int at = folded.indexOf(cue); at >= 0; ) {
                Matcher match = pattern.matcher(name).useTransparentBounds(true).region(at, name.length());
                boolean matches = match.lookingAt();
                if (matches && confirms.test(sought(match))) {
                    return true;
                }
                at = folded.indexOf(cue, matches ? match.end() : at + 1);
            }
        }
        return false;
    }

    private static String sought(Matcher match) {
        return match.group(IntStream.rangeClosed(1, match.groupCount())
                .filter(group -> match.start(group) >= 0)
                .findFirst()
                .orElse(0));
    }
}
