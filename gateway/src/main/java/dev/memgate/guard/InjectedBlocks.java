package dev.memgate.guard;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds recalled memories that a plugin put into a prompt. Stored again, they would feed on themselves. */
final class InjectedBlocks {
    private static final String KIND = "injected_block";

    /** Group 1 marks an end; group 2 or 3 is the name. A tag in backticks is being talked about. */
    private static final AnchoredPattern DELIMITER = AnchoredPattern.of(
            "<[#",
            "(?i)(?<!`)(?=(</|\\[END )?)"
                    + "(?:</?((?:supermemory|memgate)-[a-z]{1,20}|user_memories)(?: [^<>\\n]{0,200}+)?>"
                    + "|\\[(?:END )?(SUPERMEMORY(?: CONTEXT| CONTAINERS)?)\\]"
                    + "|## Relevant memory \\(Supermemory\\))");

    private static final Pattern END_OF_LINE = Pattern.compile("[ \\t]*+\\r?\\n");
    private static final String REST_OF_LINE = "(?:(?!<\\|end\\|>)[^\\n])*+\\n?";

    /** A list item, or after any blank lines one of the plugins' own labels or their footer. */
    private static final Pattern LINE_OF_BLOCK = Pattern.compile("(?i)(?:[-*•◪] |  \\S)" + REST_OF_LINE
            + "|\\s*+(?:[#* ]{0,5}+(?:(?:user|project|recent|relevant|personal) )?"
            + "(?:memories|profile|context|knowledge|sessions)[:*]{1,3}+(?: |(?=\\r?\\n))|Use these memories when relevant)"
            + REST_OF_LINE);

    private static final Pattern GAP_BEFORE_LIST = Pattern.compile("\\s*+(?=[-*•◪] )");

    private InjectedBlocks() {}

    static List<FlaggedSpan> find(String text) {
        var spans = new ArrayList<FlaggedSpan>();
        var open = new HashMap<String, Deque<Integer>>();
        int listedUpTo = 0;
        AnchoredPattern.Scan delimiters = DELIMITER.in(text);
        for (Matcher delimiter = delimiters.next(); delimiter != null; delimiter = delimiters.next()) {
            String name = requireNonNullElse(delimiter.group(2), requireNonNullElse(delimiter.group(3), ""));
            Deque<Integer> starts = open.computeIfAbsent(name.toLowerCase(Locale.ROOT), key -> new ArrayDeque<>());
            if (delimiter.group(1) == null) {
                starts.push(delimiter.start());
                // Some blocks have no end mark and others lose it. Only what looks like their list is taken then.
                int end = delimiter.start() < listedUpTo ? -1 : endOfList(text, delimiter.end());
                if (end >= 0) {
                    spans.add(new FlaggedSpan(delimiter.start(), end, KIND));
                    listedUpTo = end;
                }
            } else if (!starts.isEmpty()) {
                spans.add(new FlaggedSpan(starts.pop(), delimiter.end(), KIND));
            }
        }
        return spans;
    }

    /** Negative when no list follows the heading. */
    private static int endOfList(String text, int endOfHeading) {
        int start = skip(END_OF_LINE, text, endOfHeading);
        if (start == endOfHeading) {
            return -1;
        }
        int end = skip(GAP_BEFORE_LIST, text, start);
        for (int next = skip(LINE_OF_BLOCK, text, end); next > end; next = skip(LINE_OF_BLOCK, text, end)) {
            end = next;
        }
        return end > start ? end : -1;
    }

    private static int skip(Pattern pattern, String text, int from) {
        Matcher matcher = pattern.matcher(text).region(from, text.length());
        return matcher.lookingAt() ? matcher.end() : from;
    }
}
