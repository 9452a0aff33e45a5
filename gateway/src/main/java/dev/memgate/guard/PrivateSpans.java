package dev.memgate.guard;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/**
 * Finds what an author marked as private. Spans nest, and one that is never closed runs to the end of the text. A tag with
 * plain words in it, such as {@code <private key file>}, is a placeholder unless an end tag is left over for it.
 */
final class PrivateSpans {

    static final String KIND = "private";

    private static final AnchoredPattern TAG =
            AnchoredPattern.of("<", "(?i)<\\s{0,5}(/?)\\s{0,5}private(\\s[^<>]{0,100}+)?>");

    private PrivateSpans() {}

    static List<FlaggedSpan> find(String text) {
        var spans = new ArrayList<FlaggedSpan>();
        var placeholders = new ArrayDeque<Integer>();
        int depth = 0;
        int start = 0;
        AnchoredPattern.Scan tags = TAG.in(text);
        for (Matcher tag = tags.next(); tag != null; tag = tags.next()) {
            String words = requireNonNullElse(tag.group(2), "");
            if (tag.group(1).isEmpty() && !words.isBlank() && !words.contains("=")) {
                placeholders.push(depth > 0 ? start : tag.start());
            } else if (tag.group(1).isEmpty()) {
                start = depth++ == 0 ? tag.start() : start;
            } else if (depth == 0 && !placeholders.isEmpty()) {
                spans.add(new FlaggedSpan(placeholders.pop(), tag.end(), KIND));
            } else if (depth > 0 && --depth == 0) {
                spans.add(new FlaggedSpan(start, tag.end(), KIND));
            }
        }
        if (depth > 0) {
            spans.add(new FlaggedSpan(start, text.length(), KIND));
        }
        return spans;
    }
}
