package dev.memgate.backup;

import com.google.crypto.tink.StreamingAead;
import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import dev.memgate.secret.GatewaySecret;
import java.security.GeneralSecurityException;

/** What the writer and the reader agree on. docs/backup.md describes it; any change needs a new version. */
final class BackupFormat {

    static final String MAGIC = "memgate-backup";
    static final int VERSION = 1;
    static final int BUFFER_BYTES = 1 << 16;

    private static final int KEY_BYTES = 32;
    private static final int SEGMENT_BYTES = 1 << 20;

    private BackupFormat() {}

    /** The one line that is not encrypted, though it is authenticated. */
    static String header(GatewaySecret secret) {
        return MAGIC + " " + VERSION + " " + secret.fingerprint() + "\n";
    }

    /** Each segment is authenticated with its position, and the last as the last, so no cut or splice passes. */
    static StreamingAead cipher(GatewaySecret secret) throws GeneralSecurityException {
        return new AesGcmHkdfStreaming(secret.derive("backup"), "HmacSha256", KEY_BYTES, SEGMENT_BYTES, 0);
    }
}
