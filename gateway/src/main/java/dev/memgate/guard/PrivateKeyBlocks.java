package dev.memgate.guard;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a private key, whatever stands before its lines, and also when its first or its last line was cut off. */
final class PrivateKeyBlocks {

    private static final String KIND = "private_key";
    private static final String LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}";

    /** Stretches of up to 64 characters, and hyphens, between the first line and the last. */
    private static final int MAX_PIECES = 1_000;

    private static final Pattern BEGIN = Pattern.compile("----[- ]BEGIN " + LABEL + "|Private-Lines: \\d{1,3}+");
    private static final Pattern END = Pattern.compile("----[- ]END " + LABEL);
    private static final Pattern UP_TO_END =
            Pattern.compile("(?:[^-]{1,64}+|(?!----[- ](?:END|BEGIN) )-){0," + MAX_PIECES + "}+" + END);
    private static final Pattern BASE64_RUN = Pattern.compile("(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{16,}+=*+");
    private static final Pattern ON_SAME_LINE = Pattern.compile("(?:[ \\t]{0,20}+[A-Za-z0-9+/=]{16,}+)*+");
    private static final Pattern HEADER =
            Pattern.compile("(?:Proc-Type|DEK-Info|Version|Comment): .*|[\\s\"'+,\\\\]*+");
    private static final Pattern SHORT_LINE =
            Pattern.compile("[A-Za-z0-9+/=]++(?=[\"'.…]| ?\\[|<\\||[ \\t]*+(?:\\n|\\z))");
    private static final int FULL_LINE = 40;
    private static final int MAX_HEADERS = 6;

    static final List<CuedDetector> ALL = List.of(
            CuedDetector.of("-----begin |---- begin |private-lines: ", PrivateKeyBlocks::fromBegin),
            CuedDetector.of("-----end ", PrivateKeyBlocks::fromEnd));

    private PrivateKeyBlocks() {}

    private static int fromBegin(PlainText view, int start, int cueEnd, List<FlaggedSpan> found) {
        Matcher begin = view.match(BEGIN, start);
        if (begin == null) {
            return cueEnd;
        }
        Matcher whole = view.at(start) == '-' ? view.match(UP_TO_END, begin.end()) : null;
        int end =
                whole != null && BASE64_RUN.matcher(whole.group()).find() ? whole.end() : endOfLines(view, begin.end());
        if (end > begin.end()) {
            found.add(new FlaggedSpan(start, end, KIND));
        }
        return end;
    }

    private static int endOfLines(PlainText view, int afterLabel) {
        int end = requireNonNull(view.match(ON_SAME_LINE, afterLabel)).end();
        PlainLine first = PlainLine.around(view, end);
        int lineBreak = first != null
                        && HEADER.matcher(view.text().substring(end, first.end()))
                                .matches()
                ? first.end()
                : end;
        if (view.at(lineBreak) != '\n' || lineBreak == view.text().length()) {
            return end;
        }
        int skipped = 0;
        for (PlainLine line = PlainLine.from(view, lineBreak + 1);
                line != null && skipped < MAX_HEADERS;
                line = line.next()) {
            FlaggedSpan run = keyMaterial(line);
            if (run != null) {
                end = run.end();
                skipped = 0;
            } else if (HEADER.matcher(line.text()).matches()) {
                skipped++;
            } else {
                return end == afterLabel || skipped > 0 ? end : Math.max(end, endOfShortLine(line, end));
            }
        }
        return end;
    }

    /** The last line of a key is shorter, and has the same prefix as the one before it. */
    private static int endOfShortLine(PlainLine line, int endOfLast) {
        PlainText view = line.view();
        Matcher rest = view.match(SHORT_LINE, line.content());
        if (rest != null) {
            return rest.end();
        }
        PlainLine last = PlainLine.around(view, endOfLast);
        FlaggedSpan run = last == null ? null : keyMaterial(last);
        int column = last == null || run == null ? 0 : run.start() - last.start();
        int at = line.start() + column;
        boolean alike = column > 0
                && at < line.end()
                && run != null
                && view.at(at - 1) == view.at(run.start() - 1)
                && view.at(line.start()) == view.at(run.start() - column);
        rest = alike ? view.match(SHORT_LINE, at) : null;
        return rest == null ? -1 : rest.end();
    }

    private static int fromEnd(PlainText view, int at, int cueEnd, List<FlaggedSpan> found) {
        Matcher end = view.match(END, at);
        PlainLine last = end == null ? null : PlainLine.around(view, at);
        int start = -1;
        PlainLine line = last == null ? null : last.previous();
        for (int i = 0; line != null && !line.text().contains("-----"); line = line.previous(), i++) {
            FlaggedSpan run = keyMaterial(line);
            if (run == null && i > 0) {
                break;
            }
            start = run == null ? start : run.start();
        }
        if (end != null && start >= 0) {
            found.add(new FlaggedSpan(start, end.end(), KIND));
        }
        return last == null ? cueEnd : last.end();
    }

    /** The run of base64 that a line ends with, or that is all of its own text. */
    private static @Nullable FlaggedSpan keyMaterial(PlainLine line) {
        PlainText view = line.view();
        Matcher run = BASE64_RUN.matcher(view.text()).region(line.start(), line.end());
        FlaggedSpan material = null;
        while (run.find()) {
            boolean leads = run.start() <= line.content();
            boolean ends = line.end() - run.end() <= 5
                    && run.end() - run.start() >= FULL_LINE
                    && !run.group().chars().allMatch(HexFormat::isHexDigit);
            if (ends
                    || (leads
                            && (run.end() - run.start() >= FULL_LINE || view.match(SHORT_LINE, run.start()) != null))) {
                material = new FlaggedSpan(run.start(), run.end(), KIND);
            }
        }
        return material;
    }
}
