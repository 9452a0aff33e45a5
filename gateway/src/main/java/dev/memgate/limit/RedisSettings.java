package dev.memgate.limit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.settings.BadSetting;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.web.util.UriUtils;

/**
 * The Valkey or Redis server through which replicas share limits.
 *
 * @param url the Valkey or Redis through which replicas share limits, as
 *     {@code redis://user:password@host:port/database}, or {@code rediss://…} for TLS. Only the host is required
 * @param timeout how long Redis may take to answer before a replica goes on without it, from {@code 10ms} to
 *     {@code 60s}
 */
@ConfigurationProperties("memgate.redis")
public record RedisSettings(
        @Nullable String url, @DefaultValue("250ms") Duration timeout) {

    static final String VARIABLE = "MEMGATE_REDIS_URL";

    /** Lettuce's own parser misreads a host name with an underscore, and its errors quote the password. */
    private static final Pattern URL = Pattern.compile("(?i)redis(?<tls>s)?://"
            + "(?:(?:(?<user>[^\\s:/?#@]*):)?(?<password>[^\\s/?#@]*)@)?"
            + "(?<host>[\\w.-]+|\\[[0-9a-f:.]+])(?::(?<port>\\d{1,5}))?(?:/(?<database>\\d{1,5})?)?");

    public RedisSettings {
        if (url != null) {
            parse(url);
        }
        BadSetting.unless(
                timeout.compareTo(Duration.ofMillis(10)) >= 0 && timeout.compareTo(Duration.ofMinutes(1)) <= 0,
                "MEMGATE_REDIS_TIMEOUT",
                "must be from 10ms to 60s, with its unit");
    }

    static RedisURI parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw malformed();
        }
        try {
            RedisURI.Builder address = RedisURI.Builder.redis(
                            parts.group("host").replaceAll("[\\[\\]]", ""),
                            Integer.parseInt(requireNonNullElse(parts.group("port"), "6379")))
                    .withSsl(parts.group("tls") != null)
                    .withDatabase(Integer.parseInt(requireNonNullElse(parts.group("database"), "0")));
            String user = UriUtils.decode(requireNonNullElse(parts.group("user"), ""), UTF_8);
            String password = UriUtils.decode(requireNonNullElse(parts.group("password"), ""), UTF_8);
            if (!user.isEmpty()) {
                address.withAuthentication(user, password);
            } else if (!password.isEmpty()) {
                address.withPassword(password.toCharArray());
            }
            return address.build();
        } catch (IllegalArgumentException quotesThePassword) {
            throw malformed();
        }
    }

    private static BadSetting malformed() {
        return new BadSetting(
                VARIABLE,
                "must look like redis://:password@host:6379, or rediss://… for TLS, with the password percent-encoded");
    }

    @Override
    public String toString() {
        return "RedisSettings";
    }
}
