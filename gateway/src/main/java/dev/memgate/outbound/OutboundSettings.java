package dev.memgate.outbound;

import dev.memgate.settings.BadSetting;
import dev.memgate.settings.UrlEscapes;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The way out of the company's network.
 *
 * @param outboundProxy the proxy for every HTTP call that the gateway makes, as {@code http://user:password@host:port}.
 *     The user and password are optional
 * @param noProxy hosts that are reached without the proxy, as loopback is, separated by commas. A name covers all names
 *     under it. Ports and address ranges are not taken
 * @param caFile a PEM file of certificate authorities to trust in HTTP calls, besides the JVM's own. It is read at
 *     start
 */
@ConfigurationProperties("memgate")
public record OutboundSettings(
        @Nullable String outboundProxy,
        @DefaultValue List<String> noProxy,
        @Nullable String caFile) {
    private static final String PROXY_VARIABLE = "MEMGATE_OUTBOUND_PROXY";
    // Not java.net.URI, which refuses the underscores of Compose host names and quotes the password in its errors.
    private static final Pattern PROXY = Pattern.compile(
            "(?i:http)://(?:(?<user>[^:@/]+):(?<password>.*)@)?(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+]):(?<port>\\d{1,5})/?");
    private static final Pattern LOOPBACK = Pattern.compile("(.+\\.)?localhost|127(\\.\\d+){3}|::1");
    private static final Pattern HOST = Pattern.compile("[\\w-]+(\\.[\\w-]+)*|[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}");

    record ProxyServer(String host, int port, @Nullable String user, String password) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    public OutboundSettings {
        if (outboundProxy != null) {
            parse(outboundProxy);
        }
        noProxy = noProxy.stream()
                .filter(entry -> !entry.isBlank())
                .map(entry -> plain(entry.strip().replaceFirst("^\\*?\\.", "")))
                .toList();
        noProxy.forEach(entry -> BadSetting.unless(
                HOST.matcher(entry).matches(),
                "MEMGATE_NO_PROXY",
                "must list host names, domains or addresses, separated by commas, with no scheme, port or range"));
    }

    @Nullable
    ProxyServer proxy() {
        return outboundProxy == null ? null : parse(outboundProxy);
    }

    boolean goesDirect(String host) {
        String name = plain(host);
        return LOOPBACK.matcher(name).matches()
                || noProxy.stream().anyMatch(entry -> name.equals(entry) || name.endsWith("." + entry));
    }

    @Override
    public String toString() {
        return "OutboundSettings";
    }

    private static String plain(String host) {
        return host.toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]|\\.$", "");
    }

    private static ProxyServer parse(String url) {
        Matcher parts = PROXY.matcher(url);
        BadSetting.unless(
                parts.matches(), PROXY_VARIABLE, "must look like http://host:3128 or http://user:password@host:3128");
        int port = Integer.parseInt(parts.group("port"));
        BadSetting.unless(port >= 1 && port <= 65_535, PROXY_VARIABLE, "must have a port from 1 to 65535");
        String user = parts.group("user");
        return new ProxyServer(
                plain(parts.group("host")),
                port,
                user == null ? null : UrlEscapes.decode(user, PROXY_VARIABLE),
                user == null ? "" : UrlEscapes.decode(parts.group("password"), PROXY_VARIABLE));
    }
}
