package dev.memgate.secret;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256 under one key, for the path of every call. Each thread keeps its own, since making one costs more than using it. */
public final class Hmac {
    private static final String ALGORITHM = "HmacSHA256";

    @SuppressWarnings("ThreadLocalUsage") // There is one for each key.
    private final ThreadLocal<Mac> macs;

    public Hmac(byte[] key) {
        var spec = new SecretKeySpec(key, ALGORITHM);
        this.macs = ThreadLocal.withInitial(() -> {
            try {
                Mac mac = Mac.getInstance(ALGORITHM);
                mac.init(spec);
                return mac;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
            }
        });
    }

    public byte[] of(ByteBuffer bytes) {
        Mac mac = macs.get();
        mac.update(bytes);
        return mac.doFinal();
    }
}
