package dev.memgate.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256 under one key, for the path of every call. Each thread keeps its own, since making one costs more than using it. */
public final class Hmac {
    private static final String ALGORITHM = "HmacSHA256";

    @SuppressWarnings("ThreadLocalUsage") // There is one for each key.
    private final ThreadLocal<Mac> macs;

    public Hmac(byte[] key) {
        this.macs = ThreadLocal.withInitial(() -> newMac(key));
    }

    public byte[] of(ByteBuffer bytes) {
        Mac mac = macs.get();
        mac.update(bytes);
        return mac.doFinal();
    }

    /** The code of a text's UTF-8, in hexadecimal. */
    public String hex(String text) {
        return HexFormat.of().formatHex(macs.get().doFinal(text.getBytes(UTF_8)));
    }

    static Mac newMac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
        }
    }
}
