package dev.memgate.guard;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds secrets that one name marks many of: a column of a table, and the data of a Kubernetes Secret. */
final class SecretColumns {

    static final CuedDetector MANIFEST = CuedDetector.of("kind: secret\n", (view, start, end, found) -> {
        PlainLine kind = PlainLine.around(view, start);
        if (kind != null && kind.content() == start) {
            readManifest(kind, found);
        }
        return end;
    });

    private static final Pattern HEADINGS = Pattern.compile("[\\p{L} _|│,;\\t\"*-]++");
    private static final Pattern ENTRY = Pattern.compile("([\\w.-]{1,100}+): ++");
    private static final Pattern OPEN_ENTRY =
            Pattern.compile("(?i)(?:user|name|host|port|crt|namespace|database|region|id)\\z");
    private static final Pattern LATER_COLUMNS =
            Pattern.compile("(?i)((?:[\"`]?, ?[\"`]?\\w{1,40}+){0,20}+)[\"`]?\\)\\s{0,20}+values\\s{0,20}+(?=\\()");
    private static final Pattern VALUES = Pattern.compile("(?i)\\)\\s{0,20}+values");
    private static final String SQL_VALUE = "\\s{0,20}+(?:'([^'\\n]{0,200}+)'|[\\w.$?:-]{1,40}+(?:\\(\\))?+)";
    private static final Pattern SQL_CELL = Pattern.compile(SQL_VALUE);
    private static final Pattern SQL_ROW = Pattern.compile(",?\\s{0,20}+\\((?:" + SQL_VALUE + ",?){1,40}+\\)");
    private static final int MAX_ROW = 2_000;
    private static final int MAX_HARMLESS_ROWS = 3;

    private SecretColumns() {}

    /** Reads the cells under a name, if it is the heading of a column. Returns -1, as the heading's line is not used up. */
    static int under(PlainText view, SecretName name, List<FlaggedSpan> found) {
        int after = name.end();
        while (after < name.end() + 80 && " \"*".indexOf(view.at(after)) >= 0) {
            after++;
        }
        PlainLine heading =
                "|│,;\t\n".indexOf(view.at(after)) < 0 || name.doubtful() ? null : PlainLine.around(view, name.start());
        if (heading == null
                || heading.content() > name.start()
                || !HEADINGS.matcher(heading.text()).matches()) {
            return -1;
        }
        String text = heading.text();
        int divider =
                "|│\t,;".chars().filter(c -> text.indexOf(c) >= 0).findFirst().orElse('\n');
        long dividers = text.chars().filter(c -> c == divider).count();
        long later = text.substring(name.start() - heading.content())
                .chars()
                .filter(c -> c == divider)
                .count();
        int harmless = dividers == 0 || text.contains(", ") ? MAX_HARMLESS_ROWS : 0;
        for (PlainLine row = heading.next();
                row != null && harmless < MAX_HARMLESS_ROWS && row.end() - row.start() <= MAX_ROW;
                row = row.next()) {
            // Cells are counted from the right, since a number in the first looks like the number of a line.
            int end = row.end();
            for (long i = 0; i < later && end > row.start(); i++) {
                end = before(view, end, divider, row.start()) - 1;
            }
            int start = before(view, Math.max(end, row.start()), divider, row.start());
            String cell = end <= start ? "" : view.text().substring(start, end);
            String value = cell.strip().replaceAll("^[\"`]|[\"`]\\z", "");
            boolean inTable = (later == dividers || start > row.start())
                    && !HEADINGS.matcher(row.text()).matches();
            if (inTable && HarmlessValues.isSecret(name, ValueWording.MENTIONED, value)) {
                found.add(new FlaggedSpan(
                        start + cell.indexOf(value), start + cell.indexOf(value) + value.length(), name.kind()));
            } else {
                harmless++;
            }
        }
        return -1;
    }

    /** Reads the rows of an SQL INSERT, if the name is one of its columns. Returns -1, as another column may be secret too. */
    static int inserted(PlainText view, SecretName name, List<FlaggedSpan> found) {
        Matcher columns = view.match(LATER_COLUMNS, name.end());
        if (columns == null) {
            return -1;
        }
        int later = (int) columns.group(1).chars().filter(c -> c == ',').count();
        // A row that holds another statement ends these, so that none is read twice.
        for (Matcher row = view.match(SQL_ROW, columns.end());
                row != null && !VALUES.matcher(row.group()).find();
                row = view.match(SQL_ROW, row.end())) {
            List<MatchResult> cells = SQL_CELL.matcher(row.group()).results().toList();
            MatchResult cell = cells.get(Math.max(0, cells.size() - 1 - later));
            if (cell.group(1) != null && HarmlessValues.isSecret(name, ValueWording.LITERAL, cell.group(1))) {
                found.add(new FlaggedSpan(row.start() + cell.start(1), row.start() + cell.end(1), name.kind()));
            }
        }
        return -1;
    }

    /** The start of the cell that ends at this place. */
    private static int before(PlainText view, int end, int divider, int lineStart) {
        int start = end;
        while (start > lineStart && view.at(start - 1) != divider) {
            start--;
        }
        return start;
    }

    /** The data may stand before the kind or after it. */
    private static void readManifest(PlainLine kind, List<FlaggedSpan> found) {
        PlainLine first = kind;
        for (PlainLine line = kind.previous(); line != null && isInManifest(line, kind); line = line.previous()) {
            first = line;
        }
        boolean inData = false;
        for (PlainLine line = first;
                line != null && (line.start() <= kind.start() || isInManifest(line, kind));
                line = line.next()) {
            Matcher entry = inData ? kind.view().match(ENTRY, line.content()) : null;
            if (line.indent() == kind.indent()) {
                inData = line.text().equals("data:") || line.text().equals("stringData:");
            } else if (entry != null && !OPEN_ENTRY.matcher(entry.group(1)).find()) {
                String sort = entry.group(1).toLowerCase(Locale.ROOT).contains("pass") ? "password" : "credential";
                GivenValue.take(
                        kind.view(),
                        line.content(),
                        entry.end(),
                        sort,
                        value -> HarmlessValues.isMentionedPassword(value.text()),
                        found);
            }
        }
    }

    private static boolean isInManifest(PlainLine line, PlainLine kind) {
        String text = line.text();
        return !line.isBlank()
                && line.indent() >= kind.indent()
                && !text.regionMatches(true, 0, "kind:", 0, 5)
                && !text.equals("-");
    }
}
