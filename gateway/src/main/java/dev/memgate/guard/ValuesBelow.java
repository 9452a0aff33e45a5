package dev.memgate.guard;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;

/** Finds the values on the lines under a name whose own line has none. */
@RequiredArgsConstructor
final class ValuesBelow {

    private static final Pattern ENTRY = Pattern.compile(".*:|[\\w.-]++[=:][^=]++");

    private final PlainText view;
    private final SecretName name;
    private final List<FlaggedSpan> found;

    /** Reads all of a YAML block, or else as many lines as hold one secret each. Gives the end of the last secret, or -1. */
    int read(int lineBreak, boolean block) {
        PlainLine own = block ? PlainLine.around(view, name.start()) : null;
        int end = -1;
        int skipped = 0;
        int indent = own == null ? -1 : own.indent();
        PlainLine line = lineBreak < view.text().length() ? PlainLine.from(view, lineBreak + 1) : null;
        for (; line != null && skipped <= 2; line = line.next()) {
            if (line.isBlank() || view.text().startsWith("```", line.content())) {
                skipped += end < 0 || block ? 1 : 3;
                continue;
            }
            // Where the name's line is not known, as in the middle of a JSON string, the block's first line sets its
            // depth.
            indent = block && end < 0 && (own == null || own.content() < name.start() - 1)
                    ? Math.max(0, line.indent() - 1)
                    : indent;
            int next = block ? lineOfBlock(line, indent, end >= 0) : loneValue(line);
            if (next < 0) {
                break;
            }
            end = next;
        }
        return end;
    }

    private int lineOfBlock(PlainLine line, int indent, boolean continues) {
        int end = line.content();
        // The line may be the last of a string, which a less deeply escaped quote closes.
        int depth = view.depth(line.start() - 1);
        while (end < line.end()
                && !(view.at(end) == '"' && view.depth(end) < depth)
                && !view.text().startsWith("<|end", end)) {
            end++;
        }
        String text = view.text().substring(line.content(), end).stripTrailing();
        if (line.indent() <= indent
                || text.isEmpty()
                || !(continues || HarmlessValues.isSecret(name, ValueWording.LITERAL, text))) {
            return -1;
        }
        found.add(new FlaggedSpan(line.content(), line.content() + text.length(), name.kind()));
        return end;
    }

    private int loneValue(PlainLine line) {
        Matcher field = view.match(NamedValues.VALUE_FIELD, line.content());
        if (field != null) {
            return GivenValue.take(
                    view,
                    name.start(),
                    field.end(),
                    name.kind(),
                    value -> HarmlessValues.isSecret(name, ValueWording.EXPRESSION, value.text()),
                    found);
        }
        return GivenValue.take(
                view,
                name.start(),
                line.content(),
                name.kind(),
                value -> (value.quoted()
                                || !PlainText.isAlphanumeric(view.at(value.end() + 1))
                                || view.at(value.end()) == '\n'
                                || value.text().length() > 100)
                        && !ENTRY.matcher(value.text()).matches()
                        && view.at(value.end() + 1) != ':'
                        && HarmlessValues.isSecret(name, ValueWording.MENTIONED, value.text()),
                found);
    }
}
