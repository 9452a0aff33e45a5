package dev.memgate.backup;

import com.google.crypto.tink.StreamingAead;
import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import dev.memgate.secret.GatewaySecret;
import java.security.GeneralSecurityException;

/**
 * What the writer and the reader agree on. Any change needs a new version.
 *
 * <ol>
 *   <li>The first line is in the clear: {@code memgate-backup 1 FINGERPRINT}. The fingerprint says which secret is needed.
 *   <li>The rest is Tink's AES-256-GCM-HKDF stream, with the first line as its associated data. Its key is HKDF-SHA256
 *       of the secret, with the salt {@code memgate} and the info {@code backup}.
 *   <li>Inside that is a gzip stream of frames. Each is a 4-byte big-endian length and that many bytes.
 *   <li>The first frame is JSON, with {@code time}, {@code migrations}, {@code tables} and {@code sequences}.
 *   <li>Each table then has a frame for each row, in {@code COPY} text format, and an empty frame.
 * </ol>
 */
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
