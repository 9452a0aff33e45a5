package dev.memgate.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.secret.Sha256;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Makes and recognises the random strings that stand for somebody: tokens, sessions, links and device codes. */
public final class Credentials {

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String BEARER = "Bearer ";

    private Credentials() {}

    /** 256 random bits, in letters and digits only so that a double click selects them all. */
    public static String generate() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** What is stored in a credential's place. With that much randomness, a slow or salted hash would add nothing. */
    public static String hash(String credential) {
        return HexFormat.of().formatHex(Sha256.of(credential));
    }

    /** Compares in a time that gives away neither the content nor the length of the expected value. */
    public static boolean same(String given, String expected) {
        return MessageDigest.isEqual(hash(given).getBytes(UTF_8), hash(expected).getBytes(UTF_8));
    }

    /** The credential in an Authorization header, or null if it holds no bearer token. */
    public static @Nullable String bearer(@Nullable String header) {
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return null;
        }
        return header.substring(BEARER.length()).strip();
    }
}
