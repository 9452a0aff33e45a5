package dev.memgate.guard;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** A stretch of text that a guard objects to, and what kind of thing it is. */
record FlaggedSpan(int start, int end, String kind) {
    /** In order, with those that overlap made one. At a tie, the one that is listed first names the kind. */
    static List<FlaggedSpan> merged(List<FlaggedSpan> spans) {
        if (spans.size() < 2) {
            return spans;
        }
        var merged = new ArrayList<FlaggedSpan>();
        for (FlaggedSpan span : spans.stream()
                .sorted(Comparator.comparingInt(FlaggedSpan::start))
                .toList()) {
            FlaggedSpan last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && span.start < last.end) {
                merged.set(merged.size() - 1, new FlaggedSpan(last.start, Math.max(last.end, span.end), last.kind));
            } else {
                merged.add(span);
            }
        }
        return merged;
    }

    /** The spans must be in order and apart. */
    static String replace(String text, List<FlaggedSpan> spans, Function<FlaggedSpan, String> replacement) {
        if (spans.isEmpty()) {
            return text;
        }
        var result = new StringBuilder(text.length());
        int kept = 0;
        for (FlaggedSpan span : spans) {
            result.append(text, kept, span.start).append(replacement.apply(span));
            kept = span.end;
        }
        return result.append(text, kept, text.length()).toString();
    }

    String marker() {
        return "[REDACTED:" + kind + "]";
    }
}
