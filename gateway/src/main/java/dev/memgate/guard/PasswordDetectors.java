package dev.memgate.guard;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Secrets that have neither a shape nor a name, and are known by their place in an address, a header or a command. */
final class PasswordDetectors {

    private static final String KIND = "password";
    private static final String USER = "[\"']?[\\w.@\\\\/-]{1,100}+";
    private static final int MAX_PASSWORD = 400;
    private static final Pattern URL_USER =
            Pattern.compile("://(?!git@)[^\\s:/\\[\"'<>]{0,200}+:(?!\\d{1,5}+[/?#,'\\\\)])");
    private static final Pattern END_OF_PASSWORD = Pattern.compile("@(?![^\\s@/?,;:\"']{0,100}+@)");

    static final List<CuedDetector> ALL = List.of(
            CuedDetector.of("://", PasswordDetectors::inUrl),
            // Go's MySQL address, and a line of .pgpass.
            CuedDetector.of("@tcp(", PasswordDetectors::beforeProtocol),
            after(":5432:|:6432:|:5433:", ":\\d{4}:[\\w*-]{1,63}+:[\\w-]{1,63}+:"),
            option("mysql|mariadb", "-p"),
            option("sshpass|7z |unrar ", "-p ?"),
            option("mongo|docker login|podman login|registry login|az login|oc login|cf login|cqlsh|twine ", "-p "),
            option("sqlcmd|bcp |zip |mosquitto_|ipmitool", "-P ?"),
            option("redis-cli|valkey-cli", "-a "),
            option("ldapsearch|ldapadd|ldapmodify|ldapwhoami", "-w ?"),
            option("smbclient|rpcclient", "-U " + USER + "%"),
            option("ssh-keygen", "-[NP] "),
            option("openssl enc", "-k "),
            option("curl ", "(?:-u|--user) " + USER + ":"),
            after("net user ", "net user [\\w.-]{1,60}+ (?=\\S{1,100}+ /)"),
            // A token may stand in the place of a user, with no password.
            CuedDetector.of(
                    "credential",
                    "://| -u ",
                    "(?:://| -u )([A-Za-z0-9]{20,200}+)(?::?@|: )",
                    HarmlessValues::looksGenerated),
            after("htpasswd -", "htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\\S{0,100}[./]\\S{1,60} )?[\\w-]{1,60}+ "),
            after("add_user |change_password ", "(?<=rabbitmqctl )\\w++ \\S{1,60}+ "),
            after("identified ", "(?i)identified (?:with \\w{1,40}+ )?by (?=[\"']|\\S{0,40}\\d)"),
            after("-securestring ", "(?i)-SecureString (?:-String )?(?=[\"'])"),
            CuedDetector.of(
                    KIND,
                    "sqlplus |jdbc:oracle:thin:",
                    "[a-z:]++(?: -\\w)? ?\\w{1,60}+/([^\\s@]{4,100}+)@",
                    HarmlessValues::isLiteral),
            CuedDetector.of(
                    KIND,
                    "echo ",
                    "echo (?:-n )?[\"']?(?:[\\w-]{1,40}+:(?=[^|\\n]{1,100}+\\| ?(?:sudo )?chpasswd))?+([^\\s\"']{4,200}+)[\"']? ?\\| ?"
                            + "(?:(?:sudo )?chpasswd|sudo -S|[^|\\n]{0,120}?--(?:password-stdin|stdin|with-token))",
                    HarmlessValues::isLiteral),
            mentioned(" -u | --user |-user ", "[ -]-?u(?:ser)? " + USER + ":"),
            // A user and then a password, as libraries take them.
            mentioned(
                    "auth(|auth=(|auth = (|login(|credential(|credentials(|getconnection(|authenticate(|jwt.sign(|jwt.verify(",
                    "[^(]++\\((?:[^,()\\n]{1,120}+, ?){1,2}?(?=[\"'][^\\n,]{1,100}?[\"']\\))"),
            CuedDetector.of(
                    "credential",
                    "cookie: ",
                    "(?i)cookie: ((?=[\\w.-]{1,100}+=)[\\w.%=+/:-]++(?:; ?[\\w.%=+/:-]++)*+)",
                    HarmlessValues::hasRandomPart),
            CuedDetector.of(
                    "credential",
                    "bearer ",
                    "(?i)bearer ([\\w.~+/|-]{16,}+=*+)",
                    value -> HarmlessValues.isKey(value) && !HarmlessValues.isCode(value)),
            CuedDetector.of(
                    "credential",
                    "authorization",
                    "(?i)authorization[\"'\\]]{0,2}+ ?[:=,]>? ?[\"']?(?:basic|token|bot) ([\\w.+/-]{12,}+=*+)",
                    HarmlessValues::isLiteral),
            CuedDetector.of(
                    "credential",
                    "sig=|signature=",
                    "(?:(?<=[?&])sig|(?<=X-Amz-|X-Goog-|[?&])Signature)=([\\w%+/]{30,}+=*+)",
                    HarmlessValues::isLiteral));

    private PasswordDetectors() {}

    /** Programs that take a password after this option, on the same line or one that continues it. */
    private static CuedDetector option(String programs, String option) {
        return after(
                programs,
                "(?:" + programs.replace(" |", "(?= )|").replaceAll(" \\z", "(?= )") + ")(?:(?!" + programs
                        + ")[^\\n|;&]|(?<=\\\\)\\n){0,160}? " + option + "(?![\\s-]|\\d{1,5}+:\\d)");
    }

    private static CuedDetector after(String cues, String lead) {
        return after(cues, lead, HarmlessValues::isLiteralPassword);
    }

    private static CuedDetector mentioned(String cues, String lead) {
        return after(cues, lead, HarmlessValues::isMentionedPassword);
    }

    private static CuedDetector after(String cues, String lead, Predicate<String> confirms) {
        Pattern pattern = Pattern.compile(lead);
        return CuedDetector.of(cues, (view, start, end, found) -> {
            Matcher match = view.match(pattern, start);
            return match == null
                    ? end
                    : Math.max(
                            end,
                            GivenValue.take(
                                    view, match.end(), match.end(), KIND, value -> confirms.test(value.text()), found));
        });
    }

    private static int inUrl(PlainText view, int start, int cueEnd, List<FlaggedSpan> found) {
        Matcher user = view.match(URL_USER, start);
        if (user == null) {
            return cueEnd;
        }
        int depth = Math.max(view.depth(start), PlainText.ENCODED - 1);
        for (int at = user.end(); at < view.text().length() && !view.text().startsWith("://", at); at++) {
            char c = view.at(at);
            if (view.depth(at) <= depth && (c <= ' ' || c == '"')) {
                break;
            } else if (c == '@' && view.depth(at) <= depth && view.match(END_OF_PASSWORD, at) != null) {
                return add(view, user.end(), at, found);
            }
        }
        return cueEnd;
    }

    private static int beforeProtocol(PlainText view, int end, int cueEnd, List<FlaggedSpan> found) {
        for (int at = end - 1;
                at > end - MAX_PASSWORD
                        && view.at(at) > ' '
                        && view.at(at) != '"'
                        && !view.text().startsWith("@tcp(", at);
                at--) {
            if (view.at(at) == ':') {
                return view.text().startsWith("[REDACTED", at - 9) ? cueEnd : add(view, at + 1, end, found);
            }
        }
        return cueEnd;
    }

    private static int add(PlainText view, int start, int end, List<FlaggedSpan> found) {
        String value = view.text().substring(start, end);
        if (!value.isEmpty()
                && HarmlessValues.isLiteral(value)
                && !HarmlessValues.isExpression(value)
                && !value.equalsIgnoreCase("password")
                && !value.equals("pass")) {
            found.add(new FlaggedSpan(start, end, KIND));
        }
        return end;
    }
}
