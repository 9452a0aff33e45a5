package dev.memgate.guard;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;

/** Finds the value that a secret-like name is given, whichever syntax links the two. */
@RequiredArgsConstructor
final class NamedValues {

    static final CuedDetector DETECTOR = CuedDetector.of(SecretName.CUES, (view, start, end, found) -> {
        SecretName name = SecretName.at(view, start, end);
        return name == null ? end : Math.max(end, new NamedValues(view, name, found).read());
    });

    private static final String GAP = "[ \\t]{0,80}+";
    private static final String QUOTE = "[\"'`”」]";
    private static final String TYPE =
            "(?:: ?(?:&(?:'static )?)?[A-Za-z][\\w.<>\\[\\]?]{1,30}+(?: \\| \\w{1,12}+)? (?==)|:(?:str|[sS]tring)(?==)| (?:string|text|As String) |\\[\\d{0,4}+\\])";

    /** Shells, data formats and source code. The group is the operator. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?:(?:" + QUOTE + "\\)?+)?+\\]?+\\*{0,2}+| ?\\([^()\\n]{1,30}+\\)| \\d{1,2}+(?=: ))" + TYPE + "?" + GAP
                    + "(:=|=>|[?+]=|={1,3}+|:-(?=\\S)|:(?!:|(?<=[A-Z]:)[?+][a-z ]{3})|<-|->|→|\\|\\||\\?\\?|or(?= [\"']))(?:\\*\\*(?= ))?"
                    + GAP
                    + "(?:(?:!!\\w{1,10}+|&\\w{1,30}+|(?i:basic|bearer|token|bot|apikey|ssws)) (?=\\S))?+");

    /** A string with a prefix, or inside a call or a list: {@code b"…"}, {@code Secret::new("…")}. The group is the call. */
    private static final Pattern WRAPPED =
            Pattern.compile("(?:[bruL@NE]|((?:(?:new )?[\\w.:\\[\\]]{0,40}+\\(){1,2}+|\\[\\s{0,40}+))(?=[\"'])");

    /** The name is one field of an entry and the value another, as in Kubernetes, Terraform and XML settings. */
    private static final Pattern FIELD_OF_ENTRY =
            Pattern.compile("(?:" + QUOTE + "?+[,;]?+" + GAP + "(?:</\\w{1,20}+>|\\{)?+)" + GAP);

    static final Pattern VALUE_FIELD = Pattern.compile("(?i)(?:[\"']?(?:(?:parameter)?value|default|content)[\"']?"
            + GAP + "[:=]|(?:--type \\w{1,20}+ )?--(?:value|body|secret-string)[ =]|<(?:value|string)>)" + GAP);
    private static final Pattern OTHER_FIELD =
            Pattern.compile("(?i)[\"']?(?:type|description|sensitive)[\"']?" + GAP + "[:=]");
    private static final Pattern ELEMENT = Pattern.compile(
            "[\"']?+(?: [\\w:-]{1,30}+=\"[^\"\\n]{0,60}+\"){0,4}+>\\s{0,80}+(?:<!\\[CDATA\\[)?+([\\w+/=.-]{200,}+|[^<\\n]{1,200}?)(?:\\]\\]>)?\\s{0,80}+</");

    /** An argument or a cell: {@code setPassword("…")}, {@code put("password", "…")}, {@code | password | … |}. */
    private static final Pattern ARGUMENT =
            Pattern.compile("(?:\\(|[\"']\\)?,\\s{0,40}+|[\"']\\)\\.\\w{1,20}+\\()(?=[\"'])|[`*]{0,2}+" + GAP
                    + "[|│](?:(?<= .)|(?= ))" + GAP);

    private static final Pattern FIRST_ARGUMENT = Pattern.compile("(?<=[({]\\s{0,40}[\"'][#$]?)");

    private static final Pattern BLOCK =
            Pattern.compile("(?:[|>][+\\d-]{0,2}+|\\\\|\"\"\"|'''|<<-?['\"]?\\w{1,20}+['\"]?)" + GAP + "\\n");
    private static final Pattern NEXT_ITEM = Pattern.compile("[\"'],\\s{0,40}+(?=[\"'])");

    /** Terraform's plan shows the old value and the new. */
    private static final Pattern NEW_VALUE = Pattern.compile("\" -> (?=\")");

    private static final Pattern IN_NETRC = Pattern.compile("(?<=login \\S{1,60} )");
    private static final Pattern END_OF_LINE = Pattern.compile(GAP + "(?:\\n|\\z|(?<= )#|<\\|)");
    private static final Pattern PHRASE =
            Pattern.compile("[a-z\\d]{2,20}+(?: [a-z\\d]{2,20}+){2,23}+(?=" + GAP + "(?:\\n|\\z|<\\|))");
    private static final Pattern SPACE = Pattern.compile("[ \\t]{1,80}+(?=[^\\s-])");
    private static final Pattern SWITCH = Pattern.compile("--?(?:no|ask|with|prompt|show|use)-");
    private static final int FIELDS_BETWEEN = 4;

    private final PlainText view;
    private final SecretName name;
    private final List<FlaggedSpan> found;

    /** The end of the secret, or -1. */
    private int read() {
        Matcher assignment = view.match(ASSIGNMENT, name.end());
        if (assignment != null) {
            return assigned(assignment.group(1), assignment.end());
        }
        int end = element();
        end = end < 0 ? fieldOfEntry() : end;
        end = end < 0 ? argument() : end;
        end = end < 0 ? SecretColumns.inserted(view, name, found) : end;
        end = end < 0 ? SecretColumns.under(view, name, found) : end;
        return end < 0 ? SpokenValues.near(view, name, found) : end;
    }

    private int assigned(String operator, int at) {
        Matcher block = view.match(BLOCK, at);
        if (block != null || view.at(at) == '\n') {
            return below(block == null ? at : block.end() - 1, block != null && "|>".indexOf(view.at(at)) >= 0);
        }
        boolean tight = at == name.end() + 1;
        boolean unsure = name.doubtful()
                || name.sort() == SecretName.Sort.POSSIBLE_KEY
                || name.endsWith("creds")
                || (name.endsWith("auth") && !name.endsWith("_auth"))
                || name.endsWith("pat")
                || name.sort() == SecretName.Sort.PIN;
        if (tight
                && operator.equals(":")
                && !GivenValue.isQuote(view.at(at))
                && (unsure || view.text().startsWith("://", name.start() - 3))) {
            // This is how ids and the keys of caches are built, how grep names a file, and how an address names its
            // user.
            return -1;
        }
        Matcher wrapped = view.match(WRAPPED, at);
        if (wrapped != null) {
            int end = take(wrapped.end(), wrapped.start(1) < 0 ? ValueWording.LITERAL : ValueWording.MENTIONED);
            for (Matcher item = end < 0 ? null : view.match(NEXT_ITEM, end);
                    item != null;
                    item = view.match(NEXT_ITEM, end)) {
                int next = take(item.end(), ValueWording.MENTIONED);
                if (next < 0) {
                    break;
                }
                end = next;
            }
            return end;
        }
        boolean gives = operator.length() == 1 ? !operator.equals("→") : ":= => ?= :- <-".contains(operator);
        Matcher phrase =
                gives && name.sort() == SecretName.Sort.PASSWORD && !name.doubtful() ? view.match(PHRASE, at) : null;
        if (phrase != null && leadsLine() && !HarmlessValues.isProse(phrase.group())) {
            found.add(new FlaggedSpan(at, phrase.end(), name.kind()));
            return phrase.end();
        }
        int end = GivenValue.take(
                view,
                name.start(),
                at,
                name.kind(),
                value -> HarmlessValues.isSecret(
                        name, gives ? wording(value, operator, tight) : ValueWording.MENTIONED, value.text()),
                found);
        Matcher changed = end < 0 ? null : view.match(NEW_VALUE, end);
        if (changed != null) {
            return Math.max(end, take(changed.end(), ValueWording.LITERAL));
        }
        return end < 0 && operator.equals(":") ? SpokenValues.afterUser(view, name, at, found) : end;
    }

    /** A bare word is the value itself in a shell, a connection string or a line of settings. In code it is a variable. */
    private ValueWording wording(GivenValue value, String operator, boolean tight) {
        if (name.sort() == SecretName.Sort.VERDICT
                && !(operator.equals("=") && name.endsWith("PASS") && name.isShouted())) {
            return ValueWording.MENTIONED;
        } else if (value.quoted()) {
            return ValueWording.LITERAL;
        } else if (operator.equals(":-") || (tight && operator.equals("=") && ",)".indexOf(view.at(value.end())) < 0)) {
            return ValueWording.WORD;
        }
        boolean alone = view.match(END_OF_LINE, value.end()) != null
                || (view.depth(name.start() - 1) > 0 && view.at(value.end()) == '"');
        boolean small = value.text().length() >= (operator.equals(":") ? 6 : 8)
                && value.text().chars().allMatch(c -> c == '-' || Character.isLowerCase(c));
        boolean setting = operator.equals(":")
                ? small || name.isShouted()
                : small && leadsLine() && !name.text().startsWith("self.");
        return alone && setting ? ValueWording.WORD : ValueWording.EXPRESSION;
    }

    private int element() {
        char before = view.at(name.start() - 1);
        Matcher element = "<:\"'".indexOf(before) < 0 ? null : view.match(ELEMENT, name.end());
        if (element == null || !HarmlessValues.isSecret(name, ValueWording.LITERAL, element.group(1))) {
            return -1;
        }
        found.add(new FlaggedSpan(element.start(1), element.end(1), name.kind()));
        return element.end(1);
    }

    private int fieldOfEntry() {
        int at = requireNonNull(view.match(FIELD_OF_ENTRY, name.end())).end();
        Matcher field = view.match(VALUE_FIELD, at);
        PlainLine line =
                field == null && view.at(at) == '\n' && at < view.text().length() ? PlainLine.from(view, at + 1) : null;
        for (int i = 0; line != null && i < FIELDS_BETWEEN; i++) {
            field = view.match(VALUE_FIELD, line.content());
            line = field == null && view.match(OTHER_FIELD, line.content()) != null ? line.next() : null;
        }
        if (field == null) {
            return -1;
        }
        Matcher block = view.match(BLOCK, field.end());
        if (block != null) {
            return below(block.end() - 1, true);
        }
        int end = GivenValue.take(
                view,
                field.start() + 1,
                field.end(),
                name.kind(),
                value -> HarmlessValues.isSecret(
                        name, value.quoted() ? ValueWording.LITERAL : ValueWording.WORD, value.text()),
                found);
        // A diff shows the old value and then the new one.
        PlainLine changed = end < 0 || view.at(field.start() - 1) > ' ' ? null : PlainLine.around(view, end);
        changed = changed == null ? null : changed.next();
        field = changed == null ? null : view.match(VALUE_FIELD, changed.content());
        return field == null ? end : Math.max(end, take(field.end(), ValueWording.WORD));
    }

    private int argument() {
        Matcher argument = view.match(ARGUMENT, name.end());
        if (argument != null) {
            // Two strings in a row are a name and its value only at the start of a call. Elsewhere they are a list.
            boolean listed = argument.group().contains(",")
                    && !name.text().startsWith("-")
                    && view.match(FIRST_ARGUMENT, name.start()) == null;
            return listed || name.endsWith("login") ? -1 : take(argument.end(), ValueWording.MENTIONED);
        }
        if (name.text().startsWith("--")
                && view.at(name.end()) == '\n'
                && view.text().startsWith("- ", name.start() - 2)) {
            return below(name.end(), false);
        }
        Matcher space = view.match(SPACE, name.end());
        if (space == null || name.sort() == SecretName.Sort.VERDICT) {
            return -1;
        }
        String all = view.text();
        boolean flag =
                name.text().startsWith("-") && !SWITCH.matcher(name.text()).lookingAt();
        boolean declared = all.startsWith("ENV ", name.start() - 4)
                || ((name.text().equals("requirepass") || name.text().equals("masterauth")) && leadsLine())
                || (name.text().equals("password")
                        && view.match(IN_NETRC, name.start()) != null
                        && view.text()
                                .substring(Math.max(0, name.start() - 150), name.start())
                                .contains("machine "));
        boolean string = (view.at(space.end()) == '\'' || view.at(space.end()) == '"')
                && (name.isShouted() || view.at(space.end()) == '\'' || leadsLine());
        if (declared || string) {
            return take(space.end(), ValueWording.WORD);
        }
        return !flag
                ? -1
                : GivenValue.take(
                        view,
                        name.start(),
                        space.end(),
                        name.kind(),
                        value -> !HarmlessValues.isProse(value.text())
                                && HarmlessValues.isSecret(
                                        name,
                                        value.quoted() || value.text().length() >= 8
                                                ? ValueWording.WORD
                                                : ValueWording.EXPRESSION,
                                        value.text()),
                        found);
    }

    private int below(int lineBreak, boolean block) {
        return new ValuesBelow(view, name, found).read(lineBreak, block);
    }

    private boolean leadsLine() {
        PlainLine line = PlainLine.around(view, name.start());
        return line != null && line.content() >= name.start();
    }

    private int take(int at, ValueWording wording) {
        return GivenValue.take(
                view,
                name.start(),
                at,
                name.kind(),
                value -> HarmlessValues.isSecret(name, wording, value.text()),
                found);
    }
}
