package dev.memgate.identity.oauth;

import dev.memgate.identity.connect.PluginCallback;
import dev.memgate.settings.BadSetting;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where OAuth clients may receive their codes.
 *
 * @param redirects the addresses besides loopback, separated by commas, to which an OAuth login may be sent
 */
@ConfigurationProperties("memgate.oauth")
record OAuthSettings(@DefaultValue List<String> redirects) {
    private static final Pattern REDIRECT = Pattern.compile(
            "(?!(?:http|data|javascript|vbscript|file):)[a-z][a-z0-9.+-]*://[a-zA-Z0-9.-]+(?::\\d{1,5})?(?:/[\\w./~-]*)?");

    OAuthSettings {
        redirects = redirects.stream()
                .map(String::strip)
                .filter(address -> !address.isEmpty())
                .toList();
        BadSetting.unless(
                redirects.stream().allMatch(REDIRECT.asMatchPredicate()),
                "MEMGATE_OAUTH_REDIRECTS",
                "must be whole addresses, separated by commas, that start with https:// or an app's own scheme and have no query or wildcard");
    }

    /** A query is never allowed, since it could stand in for a part of the answer. */
    boolean allows(String redirect) {
        return redirects.contains(redirect) || (PluginCallback.isLoopback(redirect) && !redirect.contains("?"));
    }
}
