package dev.memgate.guard.names;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Secrets that have no shape of their own, and are known by what stands before them. */
final class PasswordsInNames {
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

    static final List<NameDetector> ALL = List.of(
            NameDetector.of("://|:\\/\\/", URL_USER + URL_PASSWORD, HarmlessInNames::isLiteral),
            NameDetector.of(PASSWORD_CUES, PASSWORD + BECOMES + QUOTED, HarmlessInNames::isQuotedPassword),
            NameDetector.of(PASSWORD_CUES, PASSWORD + BECOMES + BARE, HarmlessInNames::isBarePassword),
            // With no space around "=", as in a shell or a connection string, or alone on a line of YAML, a word is a
            // value.
            NameDetector.of(
                    PASSWORD_CUES,
                    PASSWORD + "(?:=([\\w-]{4,}+)(?![.,()\\[=])|: ([a-z-]{6,}+)(?=\\r?\\n|\\z))",
                    HarmlessInNames::isWordPassword),
            NameDetector.of(
                    PASSWORD_CUES,
                    PASSWORD + SAID + "(?:" + QUOTED + "|" + BARE + ")",
                    HarmlessInNames::isSpokenPassword),
            NameDetector.of(
                    "password|identified by",
                    "(?:PASSWORD|password|(?i:identified by)) '([^'\\s]{1,200}+)'",
                    HarmlessInNames::isQuotedPassword),
            NameDetector.of("password>", "(?i)password>([^<\\s]{1,200}+)</", HarmlessInNames::isQuotedPassword),
            NameDetector.of(
                    "redis-cli",
                    "redis-cli(?:(?!redis-cli)[^\\n]){0,120}? -a (?:" + QUOTED + "|" + BARE + ")",
                    HarmlessInNames::isQuotedPassword),
            // Go's MySQL address, and a line of .pgpass.
            NameDetector.of(":", "(?<=\\w)(?<!REDACTED):([^\\s:\"]{1,200}?)@tcp\\(", HarmlessInNames::isLiteral),
            NameDetector.of(":5432:", ":5432:[\\w*-]{1,63}+:[\\w-]{1,63}+:" + BARE, HarmlessInNames::isQuotedPassword),
            NameDetector.of(
                    "mysql|mariadb|sshpass",
                    "(?:sshpass -p ?|(?:mysql|mariadb)(?:(?!mysql|mariadb)[^\\n]){0,120}? -p)(?:" + QUOTED + "|" + BARE
                            + ")",
                    HarmlessInNames::isQuotedPassword),
            NameDetector.of(
                    " -u | --user ",
                    " (?:-u|--user) [\"']?[\\w.@-]{1,100}+:" + BARE,
                    HarmlessInNames::isSpokenPassword),
            NameDetector.of(KEY_CUES, KEY + BECOMES + QUOTED, HarmlessInNames::isKey),
            NameDetector.of(KEY_CUES, KEY + BECOMES + BARE, HarmlessInNames::isBareKey),
            NameDetector.of(KEY_CUES, KEY + SAID + "(?:" + QUOTED + "|" + BARE + ")", HarmlessInNames::isSpokenKey),
            NameDetector.of(
                    "cookie: ",
                    "(?i)cookie: ((?=[\\w.-]{1,100}+=)[\\w.%=+/:-]++(?:; ?[\\w.%=+/:-]++)*+)",
                    HarmlessInNames::hasRandomPart),
            NameDetector.of("bearer ", "(?i)bearer ([\\w.~+/-]{16,}+=*+)", HarmlessInNames::isBareKey),
            NameDetector.of(
                    "authorization",
                    "(?i)authorization" + BECOMES + "[\"']?(?:basic|token|bot) ([\\w.+/-]{12,}+=*+)",
                    HarmlessInNames::isLiteral),
            NameDetector.of(
                    "sig=|signature=",
                    "(?:(?<=[?&])sig|(?<=X-Amz-|X-Goog-)Signature)=([\\w%+/]{30,}+=*+)",
                    HarmlessInNames::isLiteral));

    private PasswordsInNames() {}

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
