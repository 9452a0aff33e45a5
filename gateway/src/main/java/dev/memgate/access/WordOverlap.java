package dev.memgate.access;

import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How alike two texts are by their words alone. */
final class WordOverlap {

    private static final Pattern WORD = Pattern.compile("\\p{IsIdeographic}|[\\p{L}\\p{N}&&\\P{IsIdeographic}]+");

    private WordOverlap() {}

    /** The share of all their words that both have, from 0 to 1. */
    static double of(String one, String other) {
        return overlap(words(one), words(other));
    }

    private static Set<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }

    private static double overlap(Set<String> these, Set<String> those) {
        long common = these.stream().filter(those::contains).count();
        return common == 0 ? 0 : (double) common / (these.size() + those.size() - common);
    }
}
