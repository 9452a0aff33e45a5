package dev.memgate.guard;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Credentials that are known by their shape alone. */
final class KeyFormats {
    private static final String SERVICE_PREFIXES = "glsa_|sntryu_|NRAK-|NRII-|NRAA-|ddp_|ddapp_" // Monitoring
            + "|HRKU-|fo1_|nfp_|vcp_|pul-|sha256~|tskey-|dnkey-|cfut_|cfat_|AKID|AQVN|y0_" // Hosting and networks
            + "|sbp_|sb_secret_|pscale_tkn_|pscale_pw_|pscale_oauth_|AVNS_" // Databases
            + "|CCIPAT_|bkua_|squ_|sqp_|sqa_|sgp_|PMAK-|pnu_|rdme_|apify_api_" // Tools for developers
            + "|lin_api_|lin_oauth_|ntn_|figd_|CFPAT-|tfp_|phx_|p8e-|fio-u-" // Planning, design and content
            + "|xkeysib-|xsmtpsib-|shippo_live_|shippo_test_|EZAK|EZTK|duffel_live_|duffel_test_|FLWSECK"; // Mail and
    // trade

    /** Not the end of a longer name, such as the tag of a repository. The sign of a diff may come before it. */
    private static final String ALONE = "(?<![A-Za-z][_-]|\\d_|__)";

    private static final String DISCORD_BOT = "[MNO][TDjz][A-Za-z0-9]{22,24}+\\.[\\w-]{6}\\.[\\w-]{27,40}+";

    static final List<CuedDetector> ALL = List.of(
            key("private_key", "age-secret-key-1", "AGE-SECRET-KEY-1[A-Z0-9]{50,}+"),
            key(
                    "private_key",
                    "ls0tls1crudjti",
                    "LS0tLS1CRUdJTi(?:BSU0EgUFJJ|BQUklW|BFQyBQUkl|BPUEVOU1NI|BFTkNSWVBURU)[A-Za-z0-9+/=]{40,}+"),
            key(
                    "jwt",
                    "eyj",
                    "eyJ[A-Za-z0-9]{8,}+(?:[_-](?!eyJ)[A-Za-z0-9]*+)*+\\.(?:[\\w-]{8,}+|(?=\\.[\\w-]{8}))(?:\\.[\\w-]++){0,3}"),
            key("credential", "eyjhdxrocyi6", "eyJhdXRocyI6[A-Za-z0-9+/=]{20,}+"),
            key("memory_token", "sm_", "sm_[\\w-]{20,}+(?:\\.eyJ[\\w-]++)?+", HarmlessValues::hasRandomPart),
            key("aws_key", "akia|asia|abia|acca", "(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
            key(
                    "google_key",
                    "aiza|gocspx-|ya29.|1//0",
                    "AIza[\\w-]{30,}+|GOCSPX-[\\w-]{20,}+|ya29\\.[\\w.-]{30,}+|1//0[\\w-]{40,}+"),
            CuedDetector.of(
                    "azure_key", "accountkey=|sharedaccesskey=", "(?i)[a-z]++=([a-z0-9+/]{30,}+=*+)", value -> true),
            key("alibaba_key", "ltai", "LTAI[A-Za-z0-9]{12,}+"),
            key("digitalocean_token", "dop_v1_|doo_v1_|dor_v1_", "do[por]_v1_[a-f0-9]{40,}+"),
            key("vault_token", "hvs.|hvb.", "hv[sb]\\.[\\w-]{24,}+"),
            key(
                    "github_token",
                    "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_",
                    "gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\\w{30,}+"),
            key(
                    "gitlab_token",
                    "glpat-|gldt-|glrt-|glptt-|glcbt-|glft-|gloas-|glimt-|glsoat-|glffct-|glagent-",
                    "gl[a-z]{2,5}-[\\w-]{20,}+(?:\\.[0-9a-z]{2}\\.[0-9a-z]{9})?"),
            key("atlassian_token", "atatt|atctt|atbb", "(?:AT[AC]TT|ATBB)[\\w=-]{28,}+"),
            key(
                    "package_token",
                    "npm_|pypi-ag|dckr_pat_",
                    "npm_[A-Za-z0-9]{30,}+|pypi-Ag[\\w-]{40,}+|dckr_pat_[\\w-]{20,}+"),
            key("slack_token", "xox|xapp-", "(?:xox[abeoprsc]|xapp)-\\d[A-Za-z0-9-]{10,}+"),
            CuedDetector.of(
                    "webhook",
                    "hooks.slack.com/|discord.com/api/webhooks/|discordapp.com/api/webhooks/",
                    "[a-z.]++/(?:services|workflows|triggers|api/webhooks)/([\\w/-]{24,}+)",
                    path -> !HarmlessValues.isMasked(path)),
            CuedDetector.of("telegram_token", ":aa", "(?<=\\d{8}):(AA[\\w-]{30,}+)", value -> true),
            key(
                    "stripe_key",
                    "sk_live_|sk_test_|sk_prod_|rk_prod_|rk_live_|rk_test_|whsec_",
                    "(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{16,}+"),
            key("square_token", "sq0atp-|sq0csp-", "sq0(?:atp|csp)-[\\w-]{22,}+"),
            key("shopify_token", "shpat_|shpss_|shpca_|shppa_", "shp[a-z]{2}_[a-fA-F0-9]{32,}+"),
            key("sendgrid_key", "sg.", "SG\\.[\\w-]{16,32}+\\.[\\w-]{30,}+"),
            key("model_key", "sk-", "sk-[\\w-]{20,}+", HarmlessValues::hasRandomPart),
            key("model_key", "hf_|gsk_|xai-|pplx-|r8_", "(?:hf_|gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{30,}+"),
            prefixed("model_key", "api_org_|nvapi-|pcsk_|lsv2_pt_|lsv2_sk_|tvly-|csk-", 24),
            key("aws_key", "absk|bedrock-api-key-", "(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/]{60,}+=*+"),
            markedInside("azure_key", "q~", 4, "[\\w.~-]{3}\\dQ~[\\w.~-]{30,33}[\\w~-]"),
            markedInside("service_token", "-us", 32, "[a-f0-9]{32}-us\\d{1,2}+(?![\\w-])"),
            markedInside("service_token", ".g|.x|.y", 24, DISCORD_BOT),
            markedInside("service_token", ".g", 26, DISCORD_BOT),
            // Names also begin with these, and go on with words or a hash.
            key(
                    "service_token",
                    "aio_|fw_|rnd_|napi_|ico-",
                    ALONE + "[a-z]++[_-](?![a-f0-9]{16})[A-Za-z0-9]{24,}+",
                    HarmlessValues::looksGenerated),
            prefixed("google_key", "APA91b", 100),
            prefixed("gitlab_token", "GR1348941", 20),
            prefixed("package_token", "rubygems_|CLOJARS_|AKCp|cmVmdGtu|oy2|dckr_oat_|jsrp_", 27),
            prefixed("service_token", SERVICE_PREFIXES, 24),
            key("service_token", "dapi|key-", ALONE + "(?:dapi|key-)[a-f0-9]{32}(?:-\\d)?(?![\\w-])", value -> true),
            key("service_token", "sk", "SK[a-f0-9]{32}(?!\\w)"),
            key("service_token", "re_", "re_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,}+", HarmlessValues::looksRandom),
            key(
                    "service_token",
                    "pat",
                    "pat[A-Za-z0-9]{14}\\.[a-f0-9]{60,}+|pat-[a-z]{2}\\d-[a-f0-9-]{36}|pat\\.[\\w-]{22}\\.\\w{24}\\.\\w{20}"),
            key(
                    "service_token",
                    "eaa",
                    "EAA[A-Za-z0-9][\\w-]{56,}+",
                    value -> HarmlessValues.looksRandom(value) && !value.contains("AAAAA")),
            key("service_token", "a3-", "A3(?:-[A-Z0-9]{5,11}+){5,6}+"),
            key(
                    "service_token",
                    "dp.|dt0c01.|sk.eyj|sl.",
                    "(?:dp\\.(?:pt|st|sa|ct)|dt0c01|sk(?=\\.eyJ)|sl(?=\\.[\\w.-]{100}))\\.[\\w.-]{39,}+(?<!\\.)",
                    HarmlessValues::looksRandom),
            key(
                    "service_token",
                    "ops_eyj|sntrys_|glc_|eyjrijoi|fm2_|fm1r_|fm1a_",
                    "(?:ops_eyJ|sntrys_|glc_|eyJrIjoi|fm[12][ar]?_)[\\w+/=-]{32,}+",
                    HarmlessValues::looksRandom),
            CuedDetector.of("service_token", ".atlasv1.", "\\.atlasv1\\.([\\w=-]{40,}+)", value -> true),
            CuedDetector.of(
                    "webhook",
                    "webhook.office.com/|hooks.zapier.com/",
                    "[a-z.]++/(?:webhookb2|hooks/catch)/([\\w@/-]{12,}+)",
                    HarmlessValues::looksRandom));

    private KeyFormats() {}

    private static CuedDetector key(String kind, String cues, String regex) {
        return key(kind, cues, regex, key -> true);
    }

    private static CuedDetector key(String kind, String cues, String regex, Predicate<String> confirms) {
        return CuedDetector.of(kind, cues, regex, confirms.and(key -> !HarmlessValues.isMasked(key)))
                .atWordStart();
    }

    /** Keys that are one of these prefixes and then at least so many random characters. */
    private static CuedDetector prefixed(String kind, String prefixes, int length) {
        String regex = ALONE + "(?:" + prefixes + ")[\\w-]{" + length + ",}+";
        return key(
                kind,
                prefixes.toLowerCase(Locale.ROOT),
                regex,
                key -> HarmlessValues.looksGenerated(key) && HarmlessValues.hasRandomPart(key));
    }

    /** Keys whose mark stands this many characters after their start. */
    private static CuedDetector markedInside(String kind, String mark, int offset, String regex) {
        CuedDetector.Reader key = key(kind, mark, regex).reader();
        return CuedDetector.of(
                mark, (view, start, end, found) -> start < offset ? end : key.read(view, start - offset, end, found));
    }
}
