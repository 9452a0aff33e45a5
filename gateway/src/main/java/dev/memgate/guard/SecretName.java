package dev.memgate.guard;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name that marks its value as a secret: an identifier such as {@code DB_PASSWORD} or {@code apiKey}, or a word of a
 * sentence.
 *
 * @param doubtful whether the name may well be about something else, so that its value must itself look like a secret
 */
record SecretName(int start, int end, String text, Sort sort, boolean doubtful) {

    enum Sort {
        PASSWORD,
        /** "PASS", which is more often the result of a test. */
        VERDICT,
        PIN,
        /** Made by a program, though a "secret" is sometimes chosen by a person. */
        KEY,
        /** Most things that are called a key, a session or a signature are not secret. */
        POSSIBLE_KEY
    }

    static final String FOREIGN_PASSWORDS = "密码|密碼|口令|パスワード|暗証番号|合言葉|비밀번호|비번|암호|패스워드|парол|лозинк|κωδικ"
            + "|kennwort|mot de passe|mdp|contraseña|contrasena|senha|palavra-passe|wachtwoord|hasło|haslo|heslo|lösenord"
            + "|adgangskode|salasana|jelszó|şifre|sifre|parola|kata sandi|mật khẩu|รหัสผ่าน|पासवर्ड|كلمة المرور|كلمة السر"
            + "|رمز عبور|סיסמ";

    private static final String FOREIGN_KEYS = "密钥|秘钥|密鑰|金鑰|令牌|トークン|キー|シークレット|秘密鍵|토큰|시크릿|키|токен|ключ|секрет"
            + "|schlüssel|clé|jeton|clave|chave|chiave|segredo|sleutel|klucz|anahtar|مفتاح|מפתח";

    private static final String STEMS =
            "pass|pw|pswd|psk|mnemonic|seed phrase|pin|secret|token|cred|key|auth|pat|sig|salt|sess|login";

    static final String CUES = STEMS + "|" + FOREIGN_PASSWORDS + "|" + FOREIGN_KEYS;

    private static final int MAX_PART = 60;
    private static final Set<String> ENGLISH = Set.of(STEMS.split("\\|", -1));
    private static final Set<String> PASSWORD_WORDS = Set.of((FOREIGN_PASSWORDS + "|clave").split("\\|", -1));

    /** The whole word that a stem begins. The groups are passwords, short words for them, keys, and possible keys. */
    private static final Pattern WORD =
            Pattern.compile("(?i:(pass(?:word|wd|phrase|code|wort|ord)s?|pwd|pswd|mnemonic|seed phrase)"
                    + "|(pass|pw|psk|pin)|(secrets?|secret[oa]|tokens?|credentials?|creds|keys?|auth(?:orization)?)"
                    + "|(pat|sig|salt|session|sessid|login))(?![a-z])(?!(?<=[A-Z])[A-Z](?![a-z]))");

    private static final List<String> BEFORE_PASS =
            words("store|key|require|db|ssh|user|root|admin|smtp|mail|sql|pg|ftp|bind|wifi");
    private static final List<String> NOT_BEFORE_PASS = words(
            "first|second|third|last|single|render|boarding|proxy|fastcgi|uwsgi|grpc|test|tests|checks|will|not|should|must");
    private static final List<String> BEFORE_SECRET_KEY = words(
            "api|app|access|private|signing|encryption|master|license|licence|auth|client"
                    + "|service|subscription|admin|write|hmac|role|secret|shared|routing|integration|account|consumer|application|crypto|aes|jwt");
    private static final List<String> BEFORE_OPEN_TOKEN =
            words("next|page|continuation|starting|pagination|cancel|cancellation|idempotency");
    private static final List<String> BEFORE_OPEN_KEY = words(
            "next|last|pub|public|publishable|cache|idempotency|foreign|partition|sort|range|object|s3|row|lookup|dedup|dedupe|deduplication"
                    + "|group|project|issue|host|site|gpg|pgp|shard|message|trace|kms|unique|hash|redis|restore|from|rsa|ecdsa|ed25519");

    private static final Pattern API_BEFORE = Pattern.compile("(?<=API[ -]?|アクセス)");
    private static final Pattern API_AFTER = Pattern.compile("[a-z' ]{1,5}+API");

    /** After the word, these say which secret it is. */
    private static final Pattern QUALIFIERS = Pattern.compile(
            "(?i)(?:[_.-]{0,2}+(?:\\d++|v\\d|prod(?:uction)?|dev|stag(?:e|ing)|test|live|local"
                    + "|value|old|new|confirm(?:ation)?|b64|base(?:64)?|hex|plain|text|str(?:ing)?|data|code|ro|rw|admin|root|primary|secondary))*+");

    /** After the word, these say that the value is only about the secret. */
    private static final List<String> ATTRIBUTES = words(
            "id|ids|name|file|path|dir|url|uri|endpoint|hash|digest|ref|arn|type|sha|sha1|sha256"
                    + "|print|checksum|version|prefix|suffix|hint|label|field|header|env|var|regex|pattern|policy|encoder|algorithm"
                    + "|alias|length|size|count|limit|ttl|timeout|age|at|ms|seconds|iterations|method|mode|user|pub|public|chars");

    /** The name that a cue is part of, if there is one. */
    static @Nullable SecretName at(PlainText view, int cueStart, int cueEnd) {
        String cue = view.text().substring(cueStart, cueEnd).toLowerCase(Locale.ROOT);
        if (!ENGLISH.contains(cue)) {
            return foreign(view, cue, cueStart, cueEnd);
        }
        // Most cues are the start of another word, such as "path" or "design".
        boolean goesOn = Character.isLowerCase(view.at(cueEnd)) && "wpcdseio".indexOf(view.at(cueEnd)) < 0;
        return goesOn ? null : english(view, cueStart);
    }

    String kind() {
        return sort == Sort.KEY || sort == Sort.POSSIBLE_KEY ? "credential" : "password";
    }

    /** Written as the name of an environment variable is. */
    boolean isShouted() {
        return text.charAt(0) < 0x80 && text.equals(text.toUpperCase(Locale.ROOT));
    }

    boolean isForeign() {
        return text.equalsIgnoreCase("passwort") || text.equalsIgnoreCase("passord") || isForeignWord(text);
    }

    boolean endsWith(String word) {
        return text.regionMatches(true, text.length() - word.length(), word, 0, word.length());
    }

    private static boolean isForeignWord(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return text.charAt(0) > '~' || ENGLISH.stream().noneMatch(lower::contains) || lower.endsWith("passe");
    }

    private static @Nullable SecretName foreign(PlainText view, String cue, int start, int cueEnd) {
        int end = cueEnd;
        // An ending of grammar belongs to the word, in scripts that put spaces between words.
        while (end < cueEnd + 3
                && GivenValue.isSpacedLetter(view.at(end))
                && GivenValue.isSpacedLetter(cue.charAt(0))) {
            end++;
        }
        if (end == cueEnd + 3 && GivenValue.isSpacedLetter(view.at(end))) {
            return null;
        }
        if (view.at(end) == '_') {
            while (end < cueEnd + MAX_PART / 2 && (view.at(end) == '_' || Character.isLetterOrDigit(view.at(end)))) {
                end++;
            }
        }
        // Short words of the Latin alphabet also turn up inside random text.
        if (cue.length() < 4 && cue.charAt(0) < 0x80 && (end > cueEnd || !view.startsWord(start))) {
            return null;
        }
        Sort sort = PASSWORD_WORDS.contains(cue) ? Sort.PASSWORD : Sort.KEY;
        boolean anyKey =
                cue.equals("키") || cue.equals("キー") || cue.equals("ключ") || (sort == Sort.KEY && cue.charAt(0) < 0x80);
        if (anyKey && view.match(API_BEFORE, start) == null && view.match(API_AFTER, end) == null) {
            sort = Sort.POSSIBLE_KEY;
        }
        return new SecretName(start, end, view.text().substring(start, end), sort, cue.equals("clave"));
    }

    private static @Nullable SecretName english(PlainText view, int wordStart) {
        Matcher word = view.match(WORD, wordStart);
        if (word == null) {
            return null;
        }
        int start = wordStart;
        int end = word.end();
        while (isInName(view.at(start - 1)) && wordStart - start < MAX_PART) {
            start--;
        }
        while (isInName(view.at(end)) && end - word.end() < MAX_PART) {
            end++;
        }
        while (end > word.end() && !PlainText.isAlphanumeric(view.at(end - 1))) {
            end--;
        }
        String all = view.text();
        String tail = all.substring(word.end(), end);
        boolean qualified = tail.isEmpty() || QUALIFIERS.matcher(tail).matches();
        if (all.startsWith("[REDACTED:", start - 10)
                || tail.length() > MAX_PART / 2
                || (!qualified
                        && (follows(ATTRIBUTES, view, end)
                                || tail.toLowerCase(Locale.ROOT).contains("expir")))) {
            return null;
        }
        String text = all.substring(start, end);
        Sort sort = sortOf(view, word, text);
        boolean inPath = view.at(start - 1) == '/' && PlainText.isAlphanumeric(view.at(start - 2));
        return sort == null ? null : new SecretName(start, end, text, sort, !qualified || inPath);
    }

    private static @Nullable Sort sortOf(PlainText view, Matcher match, String name) {
        int at = match.start();
        String word = match.group().toLowerCase(Locale.ROOT);
        boolean apart = view.startsWord(at)
                || Character.isDigit(view.at(at - 1))
                || (Character.isUpperCase(view.at(at)) && Character.isLowerCase(view.at(at - 1)));
        if (match.start(1) >= 0) {
            return Sort.PASSWORD;
        } else if (match.start(2) >= 0) {
            if (!apart && (word.equals("pin") || !follows(BEFORE_PASS, view, at))) {
                return null;
            }
            boolean verdict = name.equals("PASS") || (word.equals("pass") && follows(NOT_BEFORE_PASS, view, at));
            return word.equals("pin") ? Sort.PIN : verdict ? Sort.VERDICT : Sort.PASSWORD;
        } else if (match.start(4) >= 0) {
            boolean counts = switch (word) {
                case "sessid" -> true;
                // Agents give their sessions random names, which are no secret.
                case "session" -> view.at(match.end()) == '=' && "_\"'".indexOf(view.at(at - 1)) >= 0;
                default -> apart;
            };
            return !counts
                    ? null
                    : word.equals("login") ? Sort.VERDICT : word.equals("pat") ? Sort.KEY : Sort.POSSIBLE_KEY;
        } else if (word.startsWith("key") && follows(BEFORE_SECRET_KEY, view, at)) {
            return Sort.KEY;
        } else if (word.startsWith("key")) {
            return apart && !follows(BEFORE_OPEN_KEY, view, at) ? Sort.POSSIBLE_KEY : null;
        } else if (word.equals("auth")) {
            return !apart && !name.equals("masterauth")
                    ? null
                    : word.length() < name.length() ? Sort.KEY : Sort.POSSIBLE_KEY;
        }
        return word.startsWith("token") && follows(BEFORE_OPEN_TOKEN, view, at) ? null : Sort.KEY;
    }

    private static boolean follows(List<String> words, PlainText view, int at) {
        int end = "_- .".indexOf(view.at(at - 1)) < 0 ? at : at - 1;
        char last = Character.toLowerCase(view.at(end - 1));
        for (String word : words) {
            if (word.charAt(word.length() - 1) == last
                    && view.text().regionMatches(true, end - word.length(), word, 0, word.length())) {
                return true;
            }
        }
        return false;
    }

    private static List<String> words(String words) {
        return List.of(words.split("\\|", -1));
    }

    private static boolean isInName(char c) {
        return PlainText.isAlphanumeric(c) || c == '_' || c == '-' || c == '.';
    }
}
