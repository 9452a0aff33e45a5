package dev.memgate.guard;

import java.util.ArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose matches all begin with one of a few characters. It is tried only where those stand, which is many
 * times quicker than letting it try every position.
 */
record AnchoredPattern(String firstCharacters, Pattern pattern) {

    static AnchoredPattern of(String firstCharacters, String regex) {
        return new AnchoredPattern(firstCharacters, Pattern.compile(regex));
    }

    Scan in(String text) {
        return new Scan(text);
    }

    /** The matches in one text, from left to right. */
    final class Scan {
        private final String text;
        private final int[] nextOf = new int[firstCharacters.length()];
        private @Nullable Matcher matcher;
        private int from;

        private Scan(String text) {
            this.text = text;
            for (int i = 0; i < nextOf.length; i++) {
                nextOf[i] = text.indexOf(firstCharacters.charAt(i));
            }
        }

        /** The matcher, standing at the next match, or null when there is none. */
        @Nullable
        Matcher next() {
            for (int at = candidate(); at >= 0; at = candidate()) {
                if (matcher == null) {
                    matcher = pattern.matcher(text).useTransparentBounds(true).useAnchoringBounds(false);
                }
                if (matcher.region(at, text.length()).lookingAt()) {
                    from = Math.max(at + 1, matcher.end());
                    return matcher;
                }
                from = at + 1;
            }
            return null;
        }

        String replaceAll(UnaryOperator<String> replacement) {
            var spans = new ArrayList<FlaggedSpan>();
            for (Matcher match = next(); match != null; match = next()) {
                spans.add(new FlaggedSpan(match.start(), match.end(), replacement.apply(match.group())));
            }
            return FlaggedSpan.replace(text, spans, FlaggedSpan::kind);
        }

        private int candidate() {
            int nearest = -1;
            for (int i = 0; i < nextOf.length; i++) {
                if (nextOf[i] >= 0 && nextOf[i] < from) {
                    nextOf[i] = text.indexOf(firstCharacters.charAt(i), from);
                }
                if (nextOf[i] >= 0 && (nearest < 0 || nextOf[i] < nearest)) {
                    nearest = nextOf[i];
                }
            }
            return nearest;
        }
    }
}
