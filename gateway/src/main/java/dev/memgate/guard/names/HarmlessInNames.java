package dev.memgate.guard.names;

import dev.memgate.input.InputText;
import java.util.regex.Pattern;

/** Tells a secret from what else follows "password =" in code and talk: a variable, a type, a placeholder. */
final class HarmlessInNames {
    /** Enough of a value to judge it by. */
    private static final int SAMPLE = 200;

    private static final Pattern MASKED = Pattern.compile("(?i)x{8}|\\*{3}|\\.{3}|…|•");
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "\\$[{(].*|\\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\\d|env:\\w+)|[#%]?\\{.*|<[\\w -]+>?|%\\(?\\w+[%)]s?|%s|\\[[A-Za-z].*"
                    + "|(?i:(?:your|insert|enter|replace)[ _-].*|x+|redacted|placeholder)");
    private static final Pattern CODE = Pattern.compile(
            "[!&*@]?[A-Za-z_$]+\\d{0,3}(?:(?:\\??\\.|->|::)[A-Za-z_$][\\w$]*)+!?(?:[(\\[].*)?"
                    + "|[A-Za-z_$]+(?:\\d{1,3}[A-Za-z_]*)?[(\\[<].*|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[(\\[].*|(?:None|null|nil)\\W.*");
    private static final Pattern LOCATION =
            Pattern.compile("[~.]*(?:/[A-Za-z]?[a-z0-9_.-]+)+/?|[a-z]+://.*|arn:.*|[A-Z]:\\\\.*");
    private static final Pattern ABOUT_PASSWORDS = Pattern.compile(
            "(?i).*(?:password|passwd|密码|パスワード|비밀번호)[a-z_ :.-]*|pass|pwd|secret|true|false|null|none|undefined"
                    + "|string|boolean|number|required|optional|missing|invalid|incorrect|expired|hidden|hashed|unchanged|prompt");
    private static final Pattern HASH_NAME = Pattern.compile(
            "(?i)(?:argon2|sha-?\\d|md5|pbkdf2|base64|utf-?8|scram-|aes-?\\d|oauth2|\\d+-[a-z]).{0,12}");
    private static final Pattern WORDS = Pattern.compile(
            "(?:[A-Za-z]?[a-z]+|[A-Z]+)\\d{0,2}(?:[_./:-](?:[A-Za-z]?[a-z]+\\d{0,2}|[A-Z]+|\\d{1,4}))*");
    private static final Pattern CAMEL_CASE = Pattern.compile("[A-Za-z][a-z]+\\d{0,2}(?:[A-Z]{1,4}[a-z]+\\d{0,2})+");
    private static final Pattern UUID_SHAPE = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){4}\\p{XDigit}{8}");
    private static final Pattern LONG_RUN = Pattern.compile("[A-Za-z0-9]{20}");

    private HarmlessInNames() {}

    static boolean isMasked(String value) {
        return MASKED.matcher(sample(value)).find();
    }

    static boolean isLiteral(String value) {
        return !isMasked(value) && !is(PLACEHOLDER, value);
    }

    /** For prefixes such as "sk-" and "sm_", with which ordinary names also begin. */
    static boolean hasRandomPart(String value) {
        return LONG_RUN.matcher(sample(value)).find()
                || (has(value, 'A', 'Z') && has(value, 'a', 'z') && !is(WORDS, value));
    }

    static boolean isQuotedPassword(String value) {
        boolean sentence =
                value.contains(" ") && (has(value, 'A', 'Z') || value.startsWith(" ")) && !has(value, '0', '9');
        return value.length() >= 4
                && !sentence
                && isLiteral(value)
                && !is(ABOUT_PASSWORDS, value)
                && !is(LOCATION, value);
    }

    static boolean isBarePassword(String value) {
        boolean plainWords = !has(value, '0', '9') && (is(WORDS, value) || is(CAMEL_CASE, value));
        return isQuotedPassword(value) && !plainWords && !is(CODE, value) && !is(HASH_NAME, value);
    }

    static boolean isWordPassword(String value) {
        return isQuotedPassword(value) && !is(CODE, value);
    }

    static boolean isSpokenPassword(String value) {
        boolean lettered = has(value, 'a', 'z') || has(value, 'A', 'Z');
        boolean odd = lettered
                ? has(value, '0', '9') || value.length() >= 16
                : value.chars().allMatch(Character::isDigit);
        return value.length() >= 6 && odd && isBarePassword(value);
    }

    static boolean isKey(String value) {
        return value.length() >= 8
                && !value.contains(" ")
                && (has(value, 'a', 'z') || has(value, 'A', 'Z'))
                && isLiteral(value)
                && !is(LOCATION, value)
                && !is(WORDS, value)
                && !is(CAMEL_CASE, value);
    }

    static boolean isBareKey(String value) {
        return isKey(value) && !is(CODE, value);
    }

    /** In a sentence, a UUID after "token" names the token. */
    static boolean isSpokenKey(String value) {
        return value.length() >= 16 && isBareKey(value) && !is(UUID_SHAPE, value);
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
