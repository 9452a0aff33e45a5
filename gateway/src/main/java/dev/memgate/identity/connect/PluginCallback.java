package dev.memgate.identity.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.http.FormFields;
import dev.memgate.identity.IdentityError;
import dev.memgate.memory.Problem;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/**
 * The address on the person's own machine to which a new token is sent.
 *
 * <p>It is matched whole against a narrow grammar and never parsed as a URL or resolved, so there is nothing on which this
 * check and a browser could disagree.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class PluginCallback {

    private static final int MAX_LENGTH = 512;
    private static final int MAX_PORT = 65_535;
    private static final Pattern LOOPBACK =
            Pattern.compile("(?<origin>(?i:http://(?:localhost|127\\.0\\.0\\.1|\\[::1]))(?::(?<port>[1-9]\\d{0,4}))?)"
                    + "(?:/[\\w./~-]*)?(?:\\?(?<query>[\\w.~%&=+*:/,-]*))?");
    /** A plugin takes the first value of each, so one planted in the callback would win over the gateway's. */
    private static final Pattern RESERVED = Pattern.compile("(?i)api_?key|api_(base_)?url");

    private final String url;
    private final String origin;

    /** Throws a {@link Problem} unless the address is a loopback one. */
    public static PluginCallback parse(String url) {
        Matcher parts = LOOPBACK.matcher(url);
        if (!isLoopback(url) || !parts.matches()) {
            throw Problem.of(
                    IdentityError.CALLBACK_REFUSED,
                    "A token is sent only to your own machine: the callback must be a plain http://localhost or"
                            + " http://127.0.0.1 address.");
        }
        return new PluginCallback(url, parts.group("origin"));
    }

    public static boolean isLoopback(String url) {
        Matcher parts = LOOPBACK.matcher(url);
        return url.length() <= MAX_LENGTH
                && parts.matches()
                && Integer.parseInt(requireNonNullElse(parts.group("port"), "80")) <= MAX_PORT
                && isHarmless(requireNonNullElse(parts.group("query"), ""));
    }

    /** A loopback address without its port, and any other as it is. */
    public static String withoutPort(String url) {
        Matcher parts = LOOPBACK.matcher(url);
        return parts.matches() && parts.group("port") != null
                ? url.substring(0, parts.start("port") - 1) + url.substring(parts.end("port"))
                : url;
    }

    private static boolean isHarmless(String query) {
        try {
            return FormFields.parse(query).keys().stream().noneMatch(RESERVED.asMatchPredicate());
        } catch (Problem malformed) {
            return false;
        }
    }

    String url() {
        return url;
    }

    /** Browsers hold a form's redirect to the page's form-action too. CSP has no way to name an IPv6 address. */
    public String cspSource() {
        return origin.contains("[") ? "http:" : origin;
    }

    /** Keeps the callback's own query exactly as it was, because the plugin's state lives there. */
    String with(String token, String apiUrl) {
        return "%s%sapikey=%s&api_url=%s"
                .formatted(url, url.contains("?") ? "&" : "?", token, URLEncoder.encode(apiUrl, UTF_8));
    }
}
