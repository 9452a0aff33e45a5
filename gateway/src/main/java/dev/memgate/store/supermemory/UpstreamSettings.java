package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.pool.StoreNames;
import dev.memgate.settings.BadSetting;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The default upstream ({@code MEMGATE_UPSTREAM_…}) and any named ones ({@code MEMGATE_UPSTREAMS_<NAME>_…}).
 */
@ConfigurationProperties("memgate")
record UpstreamSettings(
        @DefaultValue Entry upstream, @DefaultValue Map<String, Entry> upstreams) {

    private static final String CLOUD = "https://api.supermemory.ai";
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9]{0,31}");
    /** Wider than {@link URI#getHost}, since a Compose service may have an underscore in its name. */
    private static final Pattern AUTHORITY = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?");

    /**
     * One upstream.
     *
     * @param url the upstream's address, which may have a base path. Without it the gateway calls
     *     {@code https://api.supermemory.ai}
     * @param key the upstream's API key
     * @param keyFile a file that holds the key, in place of the variable. A change is picked up without a restart
     * @param requestsPerMinute the key's budget of requests in a minute. Upstreams with the same key share the smallest
     *     of their budgets
     */
    record Entry(
            @Nullable String url,
            @Nullable String key,
            @Nullable String keyFile,
            @DefaultValue("500") int requestsPerMinute) {

        @Override
        public String toString() {
            return "Entry[key hidden]";
        }
    }

    /** The upstreams that have a key. Complaints name the variable and never quote its value. */
    List<UpstreamEndpoint> endpoints() {
        var endpoints = new ArrayList<UpstreamEndpoint>();
        endpoint(StoreNames.DEFAULT, "MEMGATE_UPSTREAM_", upstream).ifPresent(endpoints::add);
        upstreams.forEach((name, entry) -> {
            String prefix = "MEMGATE_UPSTREAMS_" + name.toUpperCase(Locale.ROOT) + "_";
            if (!NAME.matcher(name).matches() || name.equals(StoreNames.DEFAULT) || name.equals(StoreNames.LOCAL)) {
                throw new BadSetting(
                        prefix + "*", "needs another name: letters and digits, and neither default nor local");
            }
            endpoints.add(endpoint(name, prefix, entry)
                    .orElseThrow(() -> new BadSetting(prefix + "KEY", "or " + prefix + "KEY_FILE is required")));
        });
        return endpoints;
    }

    private static Optional<UpstreamEndpoint> endpoint(String name, String prefix, Entry entry) {
        String url = url(prefix + "URL", given(entry.url()).orElse(CLOUD));
        BadSetting.unless(entry.requestsPerMinute() >= 1, prefix + "REQUESTS_PER_MINUTE", "must be at least 1");
        Optional<String> inline = given(entry.key());
        Optional<String> file = given(entry.keyFile());
        if (inline.isPresent() && file.isPresent()) {
            throw new BadSetting(prefix + "KEY", "and " + prefix + "KEY_FILE are both set; keep one");
        }
        return file.map(path -> UpstreamKey.read(prefix + "KEY_FILE", path))
                .or(() -> inline.map(key -> UpstreamKey.checked(prefix + "KEY", key)))
                .map(key -> new UpstreamEndpoint(name, url, key, file.orElse(null), entry.requestsPerMinute()));
    }

    private static Optional<String> given(@Nullable String value) {
        return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
    }

    private static String url(String variable, String text) {
        try {
            URI url = new URI(text);
            String scheme = requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
            String authority = requireNonNullElse(url.getRawAuthority(), "");
            if (Set.of("http", "https").contains(scheme)
                    && AUTHORITY.matcher(authority).matches()
                    && url.getPort() <= 65_535
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return scheme + "://" + authority + url.getRawPath().replaceAll("/+$", "");
            }
        } catch (URISyntaxException e) {
            throw new BadSetting(variable, "is not a URL; write it like " + CLOUD);
        }
        throw new BadSetting(variable, "must be an http or https URL with no user, query or fragment, like " + CLOUD);
    }
}
