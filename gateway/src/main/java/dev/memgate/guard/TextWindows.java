package dev.memgate.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Scans a long text a stretch at a time, since a {@link PlainText} takes up to ten bytes for each character. Each stretch is
 * read with a margin on both sides, so that a secret on the border has its name and its end in view.
 */
final class TextWindows {

    static final int STRETCH = 256 * 1024;
    private static final int MARGIN = 32 * 1024;

    private TextWindows() {}

    /** The scan gives places in the view's original, and the result has them as places in the whole text. */
    static List<FlaggedSpan> find(String text, Function<PlainText, List<FlaggedSpan>> scan) {
        if (text.length() <= STRETCH) {
            return scan.apply(new PlainText(text));
        }
        var found = new ArrayList<FlaggedSpan>();
        for (int start = 0; start < text.length(); start += STRETCH) {
            int from = Math.max(0, start - MARGIN);
            int to = Math.min(text.length(), start + STRETCH + MARGIN);
            for (FlaggedSpan span : scan.apply(new PlainText(text.substring(from, to)))) {
                int end = from + span.end();
                if (end > start && from + span.start() < start + STRETCH) {
                    found.add(new FlaggedSpan(from + span.start(), end < to ? end : endOfWord(text, end), span.kind()));
                }
            }
        }
        return found;
    }

    /** For a value that is longer than the margin. */
    private static int endOfWord(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) > ' ' && text.charAt(end) != '"') {
            end++;
        }
        return end;
    }
}
