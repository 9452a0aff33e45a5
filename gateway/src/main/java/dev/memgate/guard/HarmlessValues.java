package dev.memgate.guard;

import dev.memgate.input.InputText;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells a secret from what else follows "password =" in code and talk: a variable, a type, a path, a placeholder. */
final class HarmlessValues {

    /** Enough of a value to judge it by. */
    private static final int SAMPLE = 160;

    private static final List<String> MASKS = List.of("xxxxxxxx", "***", "...", "…", "•", "[redacted");

    /** These are placeholders whatever their letters look like. */
    private static final Pattern TEMPLATE = Pattern.compile(
            "[a-z_$-]{0,20}?\\$\\{[^{}]++}.*|\\$\\$[A-Z_]++|\\$\\([^()]++\\)|[$#]?\\{\\{.*|\\$[A-Z_][A-Z0-9_]*|ENC[(\\[].*|<%=?|!vault");

    private static final Pattern PLACEHOLDER = Pattern.compile(
            "\\$[{(].*|\\$(?:[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|\\d|env:\\w+)|[#%]?\\{(?!\\w*\\d\\d).*|<[\\p{L}\\d_ .:/-]+>?|%\\(?\\w+[%)]s?|%[sv](?:\\W%[sv])*|\\[[A-Za-z].*|__\\w+__|@\\w+@"
                    + "|(?i:(?:your|insert|enter|replace|paste)[ _-].*|.*[_-]here|x+|redacted|placeholder|change[_-]?me|todo|tbd|example|dummy)");

    private static final String NAME = "#?[A-Za-z_$][\\w$]*+";
    private static final Pattern CODE = Pattern.compile(
            "[!&*@:]?" + NAME + "(?:(?:[?!]?\\.|->|::)" + NAME + ")++[!?)]{0,2}+:?(?:[(\\[<].*)?" + "|[!&*]?" + NAME
                    + "!?[(\\[<].*|[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++:?|/\\*.*|[(\\[].*|(?:None|null|nil)\\W.*|[&*:@][A-Za-z_]++|[A-Za-z]++\\?|[A-Za-z]++\\|.*|!(?:Ref|Sub|GetAtt|secret)");

    private static final Pattern SURE_CODE =
            Pattern.compile("(?i)\\(\\)|[a-z]{3}[(\\[][\"']|<[a-z]{4,}+>|[.>:]\\w{0,20}?(?:pass|pwd|secret|token|key)");

    /** No expression has these, though it may begin as one does. */
    private static final Pattern NOT_CODE = Pattern.compile("[)\\]}][A-Za-z0-9]|\\w[#^~@%\\\\]|\\d[!$]");

    private static final Pattern LOCATION =
            Pattern.compile("[~.]*+(?:/[\\w.@ -]++)++/?|[\\w.-]++(?:/[\\w.@-]++){2,}+/?|\\\\\\\\\\w.*");
    private static final Pattern ADDRESS = Pattern.compile(
            "(?s)(?:[a-z][a-z+]*+:|(?=//[a-z]++\\.))//.*|arn:.*|[A-Z]:[\\\\/\\n\\t%].*|vault:.*|[~.]*+(?:/[A-Za-z]?[a-z0-9_.-]++)++/?"
                    + "|/(?:home|Users|tmp|var|etc|opt|run|usr|srv|mnt|root)/.*"
                    + "|[\\w./-]+\\.(?:txt|json|ya?ml|pem|key|env|[jt]sx?|py|go|rs|rb|java|md|conf|log|p12|jks|sh|sql|toml|xml)(?::.*)?");
    private static final Pattern ABOUT_PASSWORDS =
            Pattern.compile("(?iu).*(?:password|passwd|passwort|" + SecretName.FOREIGN_PASSWORDS
                    + ")[\\p{L}_ :.-]*|pass|pwd|secret|true|false|null|none|undefined|unknown|string|boolean|number|object|integer|bytes|varchar|text"
                    + "|required(?:\\|.*)?|optional|missing|invalid|incorrect|expired|hidden|hashed|unchanged|prompt|empty|unset|disabled|enabled"
                    + "|(?-i:[A-Z][A-Za-z]*(?:Str|String|Type|Field))");

    /** What else has both letters and digits in a sentence: algorithms, versions, dates, amounts, mail addresses. */
    private static final Pattern TECHNICAL = Pattern.compile(
            "(?i)(?:argon2|sha-?\\d|md5|pbkdf2|base64|latin-?1|u?int\\d|float\\d|utf-?8|scram-|aes-?\\d|oauth2|\\d+-[a-z]|[her]s\\d{3}|ed25519|rsa-?\\d).{0,12}"
                    + "|v?\\d++(?:[.:/-]\\d++)++(?:[TZ-].*)?|\\d[\\d.]*+(?:ms|s|[kmg]i?b|chars|bits?|days?)|[\\w.+-]++@[a-z\\d-]++(?:\\.[a-z]++)++|(?-i:[A-Z]{2,10}-\\d{1,6})");

    private static final Pattern TEST_NAME =
            Pattern.compile("(?i:test|benchmark|example|fuzz)[A-Za-z_].*|.*(?:[/_.]|::).*|[A-Za-z]+\\d*(?:-\\w+)+");
    private static final Pattern COMMON_WORD = Pattern.compile(
            "(?i)\\b(?:the|an?|is|are|was|be|to|of|for|in|on|or|and|not|no|must|your?|with|from|when|that|this|it|if|at|as"
                    + "|see|same|use[ds]?|set|flag|option|argument|parameter|instead|required|password)\\b");
    private static final Pattern WORDS = Pattern.compile(
            "_{0,2}+(?:[A-Za-z]?[a-z]++|[A-Z]++)\\d{0,2}+(?:[_./:-](?:[A-Za-z]?[a-z]++\\d{0,2}+|[A-Z]++|\\d{1,4}+))*+");
    private static final Pattern CAMEL_CASE =
            Pattern.compile("_?[A-Za-z]{1,4}?[a-z]++\\d{0,2}+(?:[A-Z]{1,4}+[a-z]++\\d{0,2}+)*+[A-Z]{0,4}+");
    private static final Pattern UUID_SHAPE = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){4}\\p{XDigit}{8}");
    private static final Pattern LONG_RUN = Pattern.compile("[A-Za-z0-9]{20}");

    /** Random, but open: a commit, a digest, a public key, or an id after the words that say what it is of. */
    private static final Pattern OPEN_RANDOM = Pattern.compile(
            "\\p{XDigit}{40}|(?i:sha\\d++[:-]|pk_|ssh-|age1|phc_).*|AAAA[BCE].*|MI[IG].*|[A-Za-z]?[a-z]{2,}+(?:[/:]|[_.-][a-z]{2,}+[_./:-]).*");

    private static final Pattern KEY_ALPHABET = Pattern.compile("[\\w+/=.~:-]++");
    private static final Pattern INNER_SYMBOL = Pattern.compile("\\w[!@#$%^&*]\\w");
    private static final Pattern SETTING = Pattern.compile(
            "-.*[a-z]=.*|--.*|[a-z]++\\d?(?:_[a-z]++\\d{0,2}+)++|[a-z_.]{2,}+(?:[A-Z][a-z]++)*+=[^=].*|[\\w.-]++@[a-z][a-z.-]++:.*");

    /** A regular expression, a list of choices, a tag or a chain of calls. */
    private static final Pattern EXPRESSION_MARK = Pattern.compile(
            "\\[\\^?+(?:\\w-\\w|\\\\)|\\\\[Swd][+*]|\\(\\?[:<=!]|[_-]\\||\\|[a-z]{3,}+[=|]|\\(\\)|\\)\\.[a-z]{2}|^<\\w++>|\\]\\(http|\\[\\^[^\\w]");

    private HarmlessValues() {}

    static boolean isSecret(SecretName name, ValueWording given, String whole) {
        String value = sample(whole);
        ValueWording wording = name.doubtful() ? ValueWording.MENTIONED : given;
        if (value.length() < 4 || (name.text().endsWith("PWD") && name.text().length() <= 6 && value.startsWith("/"))) {
            return false;
        }
        return switch (name.sort()) {
            case PASSWORD ->
                isPassword(wording, value)
                        && !(isDigits(value)
                                && (name.doubtful()
                                        || (wording == ValueWording.MENTIONED
                                                && name.text().equals("pass"))));
            case VERDICT ->
                !name.endsWith("login")
                        && isPassword(wording, value)
                        && (wording != ValueWording.MENTIONED
                                || !(is(TEST_NAME, value) || isDigits(value) || isName(value)));
            case PIN -> !name.doubtful() && value.length() <= 8 && isDigits(value);
            case KEY -> isKey(wording, value) || (mayBeChosen(name, wording, value) && isPassword(wording, value));
            case POSSIBLE_KEY ->
                value.length() >= 20
                        && looksGenerated(value)
                        && !isUuid(value)
                        && !is(OPEN_RANDOM, value)
                        && isKey(ValueWording.MENTIONED, value);
        };
    }

    static boolean isMasked(String value) {
        return MASKS.stream().anyMatch(sample(value).toLowerCase(Locale.ROOT)::contains);
    }

    static boolean isLiteral(String value) {
        return !isMasked(value) && !is(TEMPLATE, value) && !(is(PLACEHOLDER, value) && !looksRandom(value));
    }

    /** For prefixes such as "sk-" and "sm_", with which ordinary names also begin. */
    static boolean hasRandomPart(String value) {
        return LONG_RUN.matcher(sample(value)).find()
                || (has(value, 'A', 'Z') && has(value, 'a', 'z') && !is(WORDS, value));
    }

    /** Whether digits and the cases of letters alternate more often than they do in a name. */
    static boolean looksRandom(String value) {
        int length = 0;
        int changes = 0;
        int vowels = 0;
        char last = ' ';
        char beforeLast = ' ';
        for (char c : sample(value).toCharArray()) {
            if (PlainText.isAlphanumeric(c)) {
                length++;
                vowels += "aeiouAEIOU".indexOf(c) < 0 ? 0 : 1;
                boolean change = (c <= '9') != (last <= '9') || (last >= 'a' && c < 'a');
                changes += change && PlainText.isAlphanumeric(last) ? 1 : 0;
                // In a name, small letters seldom follow a digit or two capitals.
                changes += c >= 'a'
                                && (Character.isDigit(last)
                                        || (Character.isUpperCase(last) && Character.isUpperCase(beforeLast)))
                        ? 1
                        : 0;
            }
            beforeLast = last;
            last = c;
        }
        boolean pronounceable = vowels * 4 > length;
        return changes >= 2 && changes * (pronounceable ? 3 : 6) >= length;
    }

    /** A long value needs fewer changes to show that nobody chose it. */
    static boolean looksGenerated(String value) {
        return looksRandom(value)
                || (has(value, '0', '9')
                        && LONG_RUN.matcher(sample(value)).find()
                        && !is(CAMEL_CASE, value)
                        && !is(WORDS, value));
    }

    static boolean isExpression(String value) {
        return EXPRESSION_MARK.matcher(sample(value)).find() && !looksRandom(value);
    }

    static boolean isProse(String value) {
        return COMMON_WORD.matcher(sample(value).replace('-', '_')).find();
    }

    static boolean isUuid(String value) {
        return is(UUID_SHAPE, value);
    }

    static boolean isLiteralPassword(String value) {
        // A "value" that starts with a space or a bracket is what lies between two strings.
        boolean sentence = value.contains(" ")
                ? " ),;+".indexOf(value.charAt(0)) >= 0
                        || isProse(value)
                        || (has(value, 'A', 'Z') && !has(value, '0', '9'))
                : value.startsWith(")") && !has(value, '0', '9');
        return value.length() >= 4
                && !sentence
                && value.chars().anyMatch(Character::isLetterOrDigit)
                && isLiteral(value)
                && !isLocation(value)
                && (has(value, '0', '9') ? !value.startsWith("required|") : !is(ABOUT_PASSWORDS, value));
    }

    static boolean isMentionedPassword(String value) {
        boolean lettered = value.chars().anyMatch(Character::isLetter);
        boolean odd = lettered
                ? has(value, '0', '9')
                        || value.length() >= 16
                        || looksRandom(value)
                        || INNER_SYMBOL.matcher(value).find()
                : isDigits(value);
        return value.length() >= 6
                && odd
                && !value.contains(" ")
                && !is(SETTING, value)
                && !EXPRESSION_MARK.matcher(value).find()
                && isPassword(ValueWording.EXPRESSION, value);
    }

    static boolean isKey(String value) {
        return value.length() >= 8
                && !value.contains(" ")
                && (has(value, 'a', 'z') || has(value, 'A', 'Z'))
                && isLiteral(value)
                && !isLocation(value)
                && !isName(value)
                && !is(TECHNICAL, value)
                && !value.startsWith("<|");
    }

    static boolean isCode(String value) {
        return is(CODE, value)
                && (SURE_CODE.matcher(sample(value)).find()
                        || !(NOT_CODE.matcher(sample(value)).find() || looksRandom(value)));
    }

    private static boolean isPassword(ValueWording wording, String value) {
        return switch (wording) {
            case LITERAL -> isLiteralPassword(value);
            case WORD -> isLiteralPassword(value) && !isCode(value);
            case EXPRESSION ->
                (has(value, '0', '9') || !(isName(value) || isWord(value)))
                        && isLiteralPassword(value)
                        && !isCode(value)
                        && !is(TECHNICAL, value);
            case MENTIONED -> isMentionedPassword(value);
        };
    }

    private static boolean isKey(ValueWording wording, String value) {
        // Keys with symbols in them are rare, and expressions and patterns with symbols are common.
        boolean plausible = is(KEY_ALPHABET, value)
                || ((wording == ValueWording.LITERAL || wording == ValueWording.WORD || looksRandom(value))
                        && !EXPRESSION_MARK.matcher(value).find());
        boolean mentioned = wording == ValueWording.MENTIONED;
        return plausible
                && !(mentioned && (value.length() < 16 || is(SETTING, value)))
                && isKey(value)
                && (wording == ValueWording.LITERAL || !isCode(value));
    }

    /** A person may have chosen the value of {@code JWT_SECRET}. A bare "secret" is more often the name of one. */
    private static boolean mayBeChosen(SecretName name, ValueWording wording, String value) {
        boolean own =
                name.text().length() > "secret".length() && (name.endsWith("secret") || name.endsWith("secret_key"));
        return own
                && wording != ValueWording.MENTIONED
                && value.length() >= 8
                && value.chars().allMatch(Character::isLetterOrDigit)
                && (name.isShouted() || has(value, '0', '9'));
    }

    private static boolean isName(String value) {
        return (is(WORDS, value) || is(CAMEL_CASE, value)) && !looksRandom(value);
    }

    /** A word of another alphabet. */
    private static boolean isWord(String value) {
        return value.chars().anyMatch(c -> c > '~') && value.chars().allMatch(c -> c == '-' || Character.isLetter(c));
    }

    private static boolean isLocation(String value) {
        return is(ADDRESS, value) || (is(LOCATION, value) && !looksRandom(value));
    }

    private static boolean isDigits(String value) {
        return value.chars().allMatch(Character::isDigit);
    }

    private static boolean is(Pattern shape, String value) {
        return shape.matcher(sample(value)).matches();
    }

    private static boolean has(String value, char from, char to) {
        return sample(value).chars().anyMatch(c -> c >= from && c <= to);
    }

    private static String sample(String value) {
        return InputText.cut(value, SAMPLE);
    }
}
