package dev.memgate.http;

import dev.memgate.settings.BadSetting;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The address from which links and redirects are built.
 *
 * @param publicUrl the address that people and the identity provider see, with no path. Without it links use this
 *     machine's loopback address
 */
@ConfigurationProperties("memgate")
record AddressSettings(@Nullable String publicUrl) {

    private static final Pattern ORIGIN =
            Pattern.compile("(https?://(?:[a-z0-9_.-]+|\\[[0-9a-f:.]+])(?::\\d{1,5})?)/*");

    AddressSettings {
        publicUrl = publicUrl == null || publicUrl.isBlank() ? null : origin(publicUrl);
    }

    private static String origin(String given) {
        Matcher origin = ORIGIN.matcher(given.strip().toLowerCase(Locale.ROOT));
        BadSetting.unless(
                origin.matches(),
                "MEMGATE_PUBLIC_URL",
                "must be an origin such as https://memory.example.com, with no path, since some plugins drop one");
        return origin.group(1);
    }
}
