package dev.memgate.guard;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a secret that a sentence gives: right after its name, or a few words on, after a word such as "is". */
final class SpokenValues {

    private static final int MAX_WORDS = 9;
    private static final int CHARACTERS_PER_WORD = 3;
    private static final int MAX_DISTANCE = 90;

    private static final Set<String> LINKS =
            Set.of(("is are was be to now still just remains as ist lautet war auf est sera es era é è sono"
                            + " jest je är er on adalah là это теперь є")
                    .split(" ", -1));

    /** With one of these the sentence goes on about the secret. After any other word, "password" describes a thing. */
    private static final Set<String> OPENERS =
            Set.of(("for of on in at from i we you that has have should will got here again"
                            + " für von de du del do da para pour di per voor van dla")
                    .split(" ", -1));

    /** These are followed by a place or a thing, though "to" or a colon comes between. */
    private static final Set<String> ELSEWHERE = Set.of(
            "sent moved added written saved stored passed belongs refers scoped commit id request hash version named called fingerprint but because"
                    .split(" ", -1));

    /** The value comes first, as in "use … as the password". */
    private static final Set<String> BACKWARD_LINKS = Set.of("as", "als", "comme", "como", "is");

    private static final Pattern USER = Pattern.compile("[\"'`]?[\\w.@-]{2,60}+[\"'`]?(?: / |/|:)(?=[^\\s/])");

    private SpokenValues() {}

    /** The end of the secret, or -1. */
    static int near(PlainText view, SecretName name, List<FlaggedSpan> found) {
        boolean linked = false;
        boolean adjacent = true;
        boolean open = false;
        int at = name.end() + (GivenValue.isQuote(view.at(name.end())) || view.at(name.end()) == '*' ? 1 : 0);
        // "Here is my token, …" sets the value off with a comma.
        at += view.text().startsWith(", ", at)
                        && name.sort() == SecretName.Sort.KEY
                        && view.text().startsWith("my ", name.start() - 3)
                ? 1
                : 0;
        // In code, a bracket or a dot follows the name at once.
        if (view.at(at) > ' '
                && view.at(at) <= '~'
                && view.at(at) != '*'
                && !view.text().startsWith("s ", at)) {
            return before(view, name, found);
        }
        for (int words = 0; words < MAX_WORDS && at < name.end() + MAX_DISTANCE; ) {
            char c = view.at(at);
            if ("\n。！？;,{}<|".indexOf(c) >= 0 && !(c == ',' && linked)) {
                break;
            } else if ((c <= ' ' || c > '~')
                    ? !GivenValue.isQuote(c) && !GivenValue.isSpacedLetter(c)
                    : "():=-*,".indexOf(c) >= 0) {
                // Scripts without spaces link a name to its value with particles.
                linked |= ":=—–→是为為は는은".indexOf(c) >= 0 || (c == '-' && view.at(at + 1) == ' ');
                open |= c > '~' || c == '(';
                words += c > '~' && (at - name.end()) % CHARACTERS_PER_WORD == 0 ? 1 : 0;
                adjacent &= c != ')';
                at++;
                continue;
            }
            if (linked || adjacent) {
                int end = value(view, name, at, linked, found);
                if (end >= 0) {
                    return end;
                }
            }
            int start = at;
            do {
                at++;
            } while (at < start + MAX_DISTANCE
                    && (GivenValue.isSpacedLetter(view.at(at))
                            || (view.at(at) > ' ' && view.at(at) <= '~' && ":,;)<".indexOf(view.at(at)) < 0)));
            String word = view.text()
                    .substring(start, Math.min(at, view.text().length()))
                    .toLowerCase(Locale.ROOT);
            linked = LINKS.contains(word) || (word.equals("s") && start == name.end() + 1);
            open |= linked || OPENERS.contains(word) || word.charAt(0) > '~';
            adjacent &= word.charAt(0) > '~' || word.equals("api");
            if (!(open || name.isForeign()) || ".?!".indexOf(view.at(at - 1)) >= 0 || ELSEWHERE.contains(word)) {
                break;
            }
            words++;
        }
        // "The password for staging:" may end its line.
        if (linked && view.at(at) == '\n' && view.at(at - 1) == ':') {
            return new ValuesBelow(view, name, found).read(at, false);
        }
        return before(view, name, found);
    }

    /** "The login is admin / …" gives a user first. */
    static int afterUser(PlainText view, SecretName name, int at, List<FlaggedSpan> found) {
        boolean pair = name.endsWith("login")
                || name.endsWith("creds")
                || name.endsWith("credentials")
                || view.at(name.start() - 1) == '/';
        Matcher user = pair ? view.match(USER, at) : null;
        return user == null
                ? -1
                : GivenValue.take(
                        view,
                        name.start(),
                        user.end(),
                        "password",
                        value -> HarmlessValues.isMentionedPassword(value.text()),
                        found);
    }

    private static int value(PlainText view, SecretName name, int at, boolean linked, List<FlaggedSpan> found) {
        int end = linked ? afterUser(view, name, at, found) : -1;
        if (end >= 0 || name.endsWith("login")) {
            return end;
        }
        return GivenValue.take(
                view,
                name.start(),
                at,
                name.kind(),
                value -> {
                    // A quoted word after "is" is a password. A UUID right after "token" only names the token.
                    boolean quoted =
                            linked && value.quoted() && view.at(at) != '`' && name.sort() == SecretName.Sort.PASSWORD;
                    return HarmlessValues.isSecret(
                                    name, quoted ? ValueWording.WORD : ValueWording.MENTIONED, value.text())
                            && (linked || !HarmlessValues.isUuid(value.text()));
                },
                found);
    }

    private static int before(PlainText view, SecretName name, List<FlaggedSpan> found) {
        int start = name.start();
        for (int words = 0; words < 4 && view.at(start - 1) == ' ' && name.sort() != SecretName.Sort.VERDICT; words++) {
            int end = start - 1;
            start = startOfWord(view, end);
            String word = view.text().substring(start, end);
            // "… is the password" gives it, and "… is the password policy" does not.
            boolean goesOn = word.equals("is")
                    && view.at(name.end()) == ' '
                    && !view.text().startsWith(" for ", name.end());
            if (BACKWARD_LINKS.contains(word) && view.at(start - 1) == ' ' && !goesOn) {
                int at = startOfWord(view, start - 1);
                GivenValue.take(
                        view,
                        at,
                        at,
                        name.kind(),
                        given -> !HarmlessValues.isUuid(given.text())
                                && HarmlessValues.isSecret(name, ValueWording.MENTIONED, given.text()),
                        found);
                break;
            }
        }
        return -1;
    }

    private static int startOfWord(PlainText view, int end) {
        int start = end;
        while (end - start < MAX_DISTANCE && view.at(start - 1) > ' ' && view.at(start - 1) != '>') {
            start--;
        }
        return start;
    }
}
