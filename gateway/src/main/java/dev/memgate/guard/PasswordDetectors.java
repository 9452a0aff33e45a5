package dev.memgate.guard;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Secrets that have no shape of their own, and are known by what stands before them. */
final class PasswordDetectors {
    private static final String PASSWORD_CUES = "password|passwd|passphrase|pass|pwd|密码|密碼|口令|パスワード|비밀번호";
    private static final String KEY_CUES = "secret|token|credential|key|_auth|密钥|令牌|トークン|キー|토큰";

    /** The rest of a name. "pass" must start a word: not "bypass". */
    private static final String PASSWORD = "(?i:pass(?:word|wd|phrase)|(?<![a-z])pass|pwd|密码|密碼|口令|パスワード|비밀번호)\\d?";

    /** Most keys are not secret, and neither are the tokens that page through a list. */
    private static final String KEY = "(?i:secret(?:[_-]?key(?:_base)?)?"
            + "|(?=token)(?!" + after("next|page|continuation|starting", "[_-]") + ")token"
            + "|(?=key)"
            + after(
                    "api|app|access|private|signing|encryption|master|license|auth|client|service|subscription|admin|write|hmac|role",
                    "[_ -]")
            + "key|credential|_auth|密钥|令牌|トークン|(?<=API|アクセス)キー|토큰)";

    private static final String BECOMES =
            "\\\\?[\"'`]?\\]?\\*{0,2}[ \\t]{0,40}+(?::[ \\t]?(?:str|string|String)[ \\t]?=|:=|=>|=(?!=)|:(?!:)|：)\\*{0,2}[ \\t]{0,40}+";
    private static final String SAID = "(?:(?: for [\\w .-]{1,40}?)? (?:is|was|to|is now):? |[ ]?[是为為は는은][:：]?[ ]?| )";
    private static final String QUOTED =
            "(?:\\\\\"([^\"\\\\\\n]{1,4000}+)\\\\\"|\"((?:[^\"\\\\\\n]|\\\\.){1,4000}+)\"|'([^'\\n]{1,4000}+)'|`([^`\\n]{1,4000}+)`)";

    /**
     * Printable ASCII up to a quote, a transcript's markup, an escaped line break, the next parameter, or punctuation that
     * ends a phrase.
     */
    private static final String BARE =
            "((?:[!#-%(*+\\-/-:=?-\\[^_a-{~]|[.,;&)\\]}|>](?=[!#-&(*+\\-/-:=?-Z^_a-z])(?![\\w ]{1,30}+=[^=\\s])|<(?![|/])(?=\\w))++)";

    private static final String URL_USER =
            ":(?://|\\\\/\\\\/)(?!git@)[^\\s:/\\[\"'<>]{0,200}+:(?!\\d{1,5}+[/?#,'\\\\)])";
    private static final String URL_PASSWORD = "((?:(?!://|:\\\\/)[^\\s@\"])++(?:@[^\\s@/?,;:\"']{0,100}+(?=@))*+)@";

    static final List<CuedDetector> ALL = List.of(
            CuedDetector.of("password", "://|:\\/\\/", URL_USER + URL_PASSWORD, HarmlessValues::isLiteral),
            CuedDetector.of("password", PASSWORD_CUES, PASSWORD + BECOMES + QUOTED, HarmlessValues::isQuotedPassword),
            CuedDetector.of("password", PASSWORD_CUES, PASSWORD + BECOMES + BARE, HarmlessValues::isBarePassword),
            // With no space around "=", as in a shell or a connection string, or alone on a line of YAML, a word is a
            // value.
            CuedDetector.of(
                    "password",
                    PASSWORD_CUES,
                    PASSWORD + "(?:=([\\w-]{4,}+)(?![.,()\\[=])|: ([a-z-]{6,}+)(?=\\r?\\n|\\z))",
                    HarmlessValues::isWordPassword),
            CuedDetector.of(
                    "password",
                    PASSWORD_CUES,
                    PASSWORD + SAID + "(?:" + QUOTED + "|" + BARE + ")",
                    HarmlessValues::isSpokenPassword),
            CuedDetector.of(
                    "password",
                    "password|identified by",
                    "(?:PASSWORD|password|(?i:identified by)) '([^'\\s]{1,200}+)'",
                    HarmlessValues::isQuotedPassword),
            CuedDetector.of(
                    "password", "password>", "(?i)password>([^<\\s]{1,200}+)</", HarmlessValues::isQuotedPassword),
            CuedDetector.of(
                    "password",
                    "redis-cli",
                    "redis-cli(?:(?!redis-cli)[^\\n]){0,120}? -a (?:" + QUOTED + "|" + BARE + ")",
                    HarmlessValues::isQuotedPassword),
            // Go's MySQL address, and a line of .pgpass.
            CuedDetector.of(
                    "password", ":", "(?<=\\w)(?<!REDACTED):([^\\s:\"]{1,200}?)@tcp\\(", HarmlessValues::isLiteral),
            CuedDetector.of(
                    "password",
                    ":5432:",
                    ":5432:[\\w*-]{1,63}+:[\\w-]{1,63}+:" + BARE,
                    HarmlessValues::isQuotedPassword),
            CuedDetector.of(
                    "password",
                    "mysql|mariadb|sshpass",
                    "(?:sshpass -p ?|(?:mysql|mariadb)(?:(?!mysql|mariadb)[^\\n]){0,120}? -p)(?:" + QUOTED + "|" + BARE
                            + ")",
                    HarmlessValues::isQuotedPassword),
            CuedDetector.of(
                    "password",
                    " -u | --user ",
                    " (?:-u|--user) [\"']?[\\w.@-]{1,100}+:" + BARE,
                    HarmlessValues::isSpokenPassword),
            CuedDetector.of("credential", KEY_CUES, KEY + BECOMES + QUOTED, HarmlessValues::isKey),
            CuedDetector.of("credential", KEY_CUES, KEY + BECOMES + BARE, HarmlessValues::isBareKey),
            CuedDetector.of(
                    "credential",
                    KEY_CUES,
                    KEY + SAID + "(?:" + QUOTED + "|" + BARE + ")",
                    HarmlessValues::isSpokenKey),
            CuedDetector.of(
                    "credential",
                    "cookie: ",
                    "(?i)cookie: ((?=[\\w.-]{1,100}+=)[\\w.%=+/:-]++(?:; ?[\\w.%=+/:-]++)*+)",
                    HarmlessValues::hasRandomPart),
            CuedDetector.of("credential", "bearer ", "(?i)bearer ([\\w.~+/-]{16,}+=*+)", HarmlessValues::isBareKey),
            CuedDetector.of(
                    "credential",
                    "authorization",
                    "(?i)authorization" + BECOMES + "[\"']?(?:basic|token|bot) ([\\w.+/-]{12,}+=*+)",
                    HarmlessValues::isLiteral),
            CuedDetector.of(
                    "credential",
                    "sig=|signature=",
                    "(?:(?<=[?&])sig|(?<=X-Amz-|X-Goog-)Signature)=([\\w%+/]{30,}+=*+)",
                    HarmlessValues::isLiteral));

    private PasswordDetectors() {}

    /**
     * Looks behind for one of the words, and perhaps a gap. Given them all at once, Java would try each word at each
     * distance.
     */
    private static String after(String words, String gap) {
        String word = Arrays.stream(words.split("\\|"))
                .map(one -> "(?<=" + one + ")")
                .collect(Collectors.joining("|", "(?:", ")"));
        return "(?>" + word + "|(?<=" + word + gap + "))";
    }
}
