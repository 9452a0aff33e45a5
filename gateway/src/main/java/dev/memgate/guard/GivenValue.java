package dev.memgate.guard;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The value that stands at some place, up to the end that its syntax gives it.
 *
 * @param text the start of the value, which is enough to judge it by
 */
record GivenValue(int start, int end, boolean quoted, String text) {

    /** No more than this is read of a value that turns out to be harmless, which keeps a scan linear. */
    private static final int SAMPLE = 160;

    private static final String OPENING_QUOTES = "\"'`“‘„«「『";
    private static final String CLOSING_QUOTES = "\"'`”’“»」』";
    private static final int FIRST_UNSPACED_SCRIPT = 0x0E00;
    private static final int LOOK_BACK = 100;

    /** The next item of a query string, a connection string or a list of settings. */
    private static final Pattern NEXT_SETTING = Pattern.compile(
            "[&;,](?:[A-Za-z][a-z]++|[A-Z]{2,}+)(?:(?:[_.-]| (?=[A-Z]))?+[A-Za-z][A-Za-z]{1,20}+){0,4}+\\d?=(?![=\\s])|&&");

    private static final Pattern NEXT_MEMBER = Pattern.compile(",[a-z]{2}[A-Za-z]{0,30}+:");
    private static final Pattern MARKUP = Pattern.compile("<(?:\\|\\w{1,20}+\\|>|/[\\w:.-]{1,60}+>)");

    /**
     * Adds the value if it is a secret, and returns its end, or else -1.
     *
     * @param name where the name or the command starts that the value is given to
     */
    static int take(
            PlainText view, int name, int at, String kind, Predicate<GivenValue> isSecret, List<FlaggedSpan> found) {
        GivenValue value = read(view, name, at, at + SAMPLE);
        // Only a text that is built for it nests so many names in each other's values. The rest is then taken unjudged.
        if (value.end <= value.start || !(view.isOverread(value.start, value.end) || isSecret.test(value))) {
            return -1;
        }
        int end =
                value.end < at + SAMPLE ? value.end : Math.max(value.end, read(view, name, at, Integer.MAX_VALUE).end);
        found.add(new FlaggedSpan(value.start, end, kind));
        return end;
    }

    static boolean isQuote(char c) {
        return OPENING_QUOTES.indexOf(c) >= 0;
    }

    /** A letter of a script that puts spaces between its words. */
    static boolean isSpacedLetter(char c) {
        return Character.isLetter(c)
                && (c < FIRST_UNSPACED_SCRIPT || Character.UnicodeScript.of(c) == Character.UnicodeScript.LATIN);
    }

    private static GivenValue read(PlainText view, int name, int at, int wanted) {
        int limit = Math.min(wanted, view.text().length());
        if (!isQuote(view.at(at))) {
            return bare(view, name, at, limit);
        }
        boolean triple = view.at(at + 1) == view.at(at) && view.at(at + 2) == view.at(at);
        int start = at + (triple ? 3 : 1);
        char closing = CLOSING_QUOTES.charAt(OPENING_QUOTES.indexOf(view.at(at)));
        int depth = view.depth(at);
        int end = start;
        for (; end < limit; end++) {
            char c = view.at(end);
            // What is escaped more deeply than the opening quote is part of the value.
            if ((c == '\n' || c == closing) && view.depth(end) <= depth) {
                if (c == '\n' || view.depth(end) < depth) {
                    break;
                } else if (!triple
                        && end > start
                        && view.at(end + 1) == c
                        && PlainText.isAlphanumeric(view.at(end + 2))) {
                    end++;
                } else if (end == start || !PlainText.isAlphanumeric(view.at(end + 1))) {
                    return of(view, start, end, true);
                }
            }
        }
        // A quote that is never closed was cut off, or else it closed a string that held the name.
        return end == wanted || end - at >= SAMPLE ? of(view, start, end, true) : bare(view, name, start, limit);
    }

    private static GivenValue bare(PlainText view, int name, int start, int limit) {
        boolean enclosed = isEnclosed(view, name);
        boolean variable =
                view.at(start - 1) == '=' && Character.isUpperCase(view.at(start - 2)) && view.at(name - 1) <= ' ';
        int depth = Math.max(view.depth(start - 1), PlainText.ENCODED - 1);
        int open = 0;
        int end = start;
        for (; end < limit; end++) {
            char c = view.at(end);
            if (PlainText.isAlphanumeric(c) || view.depth(end) > depth) {
                continue;
            }
            char next = view.at(end + 1);
            open += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
            boolean ends = switch (c) {
                case '<' -> view.match(MARKUP, end) != null;
                case '"', '\'', '`' ->
                    enclosed && !PlainText.isAlphanumeric(next) && "!#$%&*+=?@^_~-([{".indexOf(next) < 0;
                case ')', ']', '}' ->
                    enclosed && open < 0 && (next <= ' ' || next > '~' || ",;.:)]}\"'`<".indexOf(next) >= 0);
                case ',' ->
                    (enclosed && (isQuote(next) || (view.at(start - 1) == ':' && view.match(NEXT_MEMBER, end) != null)))
                            || (!variable && view.match(NEXT_SETTING, end) != null);
                case '&', ';' -> !variable && view.match(NEXT_SETTING, end) != null;
                default -> c <= ' ' || (c > '~' && !isSpacedLetter(c) && "€£§".indexOf(c) < 0);
            };
            if (ends) {
                break;
            }
        }
        // Outside a file of variables, punctuation at the end belongs to the sentence or the statement.
        boolean wholeLine = variable && view.at(name - 1) == '\n' && view.at(end) == '\n';
        while (end > start && !wholeLine && isTrailing(view, end - 1, limit)) {
            end--;
        }
        return of(view, start, end, false);
    }

    private static boolean isTrailing(PlainText view, int index, int limit) {
        boolean cutShort = index + 1 == limit && limit < view.text().length();
        return !cutShort && ".,;".indexOf(view.at(index)) >= 0 && view.at(index - 1) != '.' && view.depth(index) == 0;
    }

    /** Whether a string, a bracket or a tag may have been opened before the name, on its line. */
    private static boolean isEnclosed(PlainText view, int name) {
        for (int i = name - 1; i > name - LOOK_BACK; i--) {
            if (view.at(i) == '\n') {
                return view.depth(i) > 0;
            } else if ("\"'`([{<".indexOf(view.at(i)) >= 0) {
                return true;
            }
        }
        return true;
    }

    private static GivenValue of(PlainText view, int start, int end, boolean quoted) {
        String text = end <= start ? "" : view.text().substring(start, Math.min(end, start + SAMPLE));
        // Space inside a bare value was escaped, and does not make it a sentence.
        return new GivenValue(
                start,
                end,
                quoted,
                quoted ? text : text.replace(' ', '%').replace('\n', '%').replace('\t', '%'));
    }
}
