package dev.memgate.guard;

import static java.util.Objects.requireNonNull;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of a {@link PlainText}, for secrets that take several. Its prefix is not cut out of the view, since what looks
 * like one may hold a secret too.
 *
 * @param content where the line's own text starts: after what a tool put before it, and after its indentation
 * @param indent comparable between lines that the same tool printed
 */
record PlainLine(PlainText view, int start, int content, int end, int indent) {

    /** The longest line that is followed back to its start. */
    private static final int MAX_LOOK_BACK = 300;

    /** A container's name, a time, grep's file and line, and a line number. The marks of diffs, quotes and comments follow. */
    private static final Pattern PREFIX = Pattern.compile("((?:[\\w.-]{1,60}+ {1,20}+\\| )?+"
            + "(?:\\[?\\d{4}-\\d\\d-\\d\\d[T ][\\d:.,+Z-]{5,30}+\\]? )?+"
            + "(?:[\\w./@-]{0,120}?[./][\\w-]{1,30}?(?:[:-]\\d{1,7}+[:-]|:(?! ?\\S)|-(?= ))"
            + "| {0,8}+\\d{1,7}+(?:[\\t→:-]| {0,3}+[|│]|\\.?(?= )))?+)"
            + "(?:[ \\t]|[+>#*<-](?=[ \\t\\n+>#-])|//|(?<![ \\t])[+-]){0,200}+");

    static PlainLine from(PlainText view, int start) {
        int lineBreak = view.text().indexOf('\n', start);
        int end = lineBreak < 0 ? view.text().length() : lineBreak;
        Matcher prefix = requireNonNull(view.match(PREFIX, start));
        return new PlainLine(view, start, prefix.end(), end, prefix.end() - prefix.end(1));
    }

    /** The line that holds this place, unless the place is far from its start or its end. */
    static @Nullable PlainLine around(PlainText view, int index) {
        int start = index;
        int end = index;
        while (view.at(start - 1) != '\n' && index - start < MAX_LOOK_BACK) {
            start--;
        }
        while (view.at(end) != '\n' && end - index < MAX_LOOK_BACK) {
            end++;
        }
        return view.at(start - 1) == '\n' && view.at(end) == '\n' ? from(view, start) : null;
    }

    @Nullable
    PlainLine next() {
        return end < view.text().length() ? from(view, end + 1) : null;
    }

    @Nullable
    PlainLine previous() {
        return start == 0 ? null : from(view, view.text().lastIndexOf('\n', start - 2) + 1);
    }

    boolean isBlank() {
        return content == end;
    }

    String text() {
        return view.text().substring(content, end);
    }
}
