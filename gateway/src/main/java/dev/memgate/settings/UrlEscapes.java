package dev.memgate.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;

/** The escapes in a setting that is a URL with a password. */
public final class UrlEscapes {
    private UrlEscapes() {}

    /** A plus sign stays one. */
    public static String decode(String text, String variable) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new BadSetting(variable, "has a % that starts no escape; write a literal one as %25");
        }
    }
}
