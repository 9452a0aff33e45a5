package dev.memgate.guard.names;

import static dev.memgate.guard.names.NameDetector.key;

import java.util.List;
import java.util.regex.Pattern;

/** Credentials that are known by their shape alone. */
final class KeysInNames {
    private static final String KEY_LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----";

    /** Up to its last line or, where a plugin cut that off, as far as there are headers and lines of base64. */
    private static final String PRIVATE_KEY = "-----BEGIN " + KEY_LABEL
            + "(?:(?:(?!-----)[\\s\\S]){0,20000}+-----END " + KEY_LABEL
            + "|(?:\\s|\\\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment): [^\\n\\\\]{0,100}+)*+"
            + "[A-Za-z0-9+/=]{16,}+(?:(?:\\s|\\\\[nr]){1,20}+[A-Za-z0-9+/=]{16,}+)*+(?:(?:\\r?\\n|\\\\n)[A-Za-z0-9+/=]++)?)";

    private static final Pattern BASE64_RUN = Pattern.compile("[A-Za-z0-9+/]{16}");

    static final List<NameDetector> ALL = List.of(
            NameDetector.of(
                    "-----begin ",
                    PRIVATE_KEY,
                    block -> BASE64_RUN.matcher(block).find()),
            key("age-secret-key-1", "AGE-SECRET-KEY-1[A-Z0-9]{50,}+"),
            key("ls0tls1crudjti", "LS0tLS1CRUdJTi(?:BSU0EgUFJJ|BQUklW|BFQyBQUkl|BPUEVOU1NI)[A-Za-z0-9+/=]{40,}+"),
            key(
                    "eyj",
                    "eyJ[A-Za-z0-9]{8,}+(?:[_-](?!eyJ)[A-Za-z0-9]*+)*+\\.(?:[\\w-]{8,}+|(?=\\.[\\w-]{8}))(?:\\.[\\w-]++){0,3}"),
            key("eyjhdxrocyi6", "eyJhdXRocyI6[A-Za-z0-9+/=]{20,}+"),
            key("sm_", "sm_[\\w-]{20,}+").onlyIf(HarmlessInNames::hasRandomPart),
            key("akia|asia|abia|acca", "(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
            key(
                    "aiza|gocspx-|ya29.|1//0",
                    "AIza[\\w-]{30,}+|GOCSPX-[\\w-]{20,}+|ya29\\.[\\w.-]{30,}+|1//0[\\w-]{40,}+"),
            NameDetector.of("accountkey=|sharedaccesskey=", "(?i)[a-z]++=([a-z0-9+/]{30,}+=*+)", value -> true),
            key("ltai", "LTAI[A-Za-z0-9]{12,}+"),
            key("dop_v1_|doo_v1_|dor_v1_", "do[por]_v1_[a-f0-9]{40,}+"),
            key("hvs.|hvb.", "hv[sb]\\.[\\w-]{24,}+"),
            key("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", "gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\\w{30,}+"),
            key("glpat-|gldt-|glrt-|glptt-|glcbt-", "gl[a-z]{2,3}-[\\w-]{20,}+(?:\\.[0-9a-z]{2}\\.[0-9a-z]{9})?"),
            key("atatt|atctt|atbb", "(?:AT[AC]TT|ATBB)[\\w=-]{28,}+"),
            key("npm_|pypi-ag|dckr_pat_", "npm_[A-Za-z0-9]{30,}+|pypi-Ag[\\w-]{40,}+|dckr_pat_[\\w-]{20,}+"),
            key("xox|xapp-", "(?:xox[abeprsc]|xapp)-\\d[A-Za-z0-9-]{10,}+"),
            NameDetector.of(
                    "hooks.slack.com/|discord.com/api/webhooks/|discordapp.com/api/webhooks/",
                    "[a-z.]++/(?:services|workflows|triggers|api/webhooks)/([\\w/-]{24,}+)",
                    path -> !HarmlessInNames.isMasked(path)),
            NameDetector.of(":aa", "(?<=\\d{8}):(AA[\\w-]{30,}+)", value -> true),
            key("sk_live_|sk_test_|rk_live_|rk_test_|whsec_", "(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}+"),
            key("sq0atp-|sq0csp-", "sq0(?:atp|csp)-[\\w-]{22,}+"),
            key("shpat_|shpss_|shpca_|shppa_", "shp[a-z]{2}_[a-fA-F0-9]{32,}+"),
            key("sg.", "SG\\.[\\w-]{16,32}+\\.[\\w-]{30,}+"),
            key("sk-", "sk-[\\w-]{20,}+").onlyIf(HarmlessInNames::hasRandomPart),
            key("hf_|gsk_|xai-|pplx-|r8_", "(?:hf_|gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{30,}+"));

    private KeysInNames() {}
}
