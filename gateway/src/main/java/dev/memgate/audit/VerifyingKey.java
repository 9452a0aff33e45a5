package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.secret.Sha256;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The public half of the audit key. A signed line is a JSON object whose last field signs the text before it. */
record VerifyingKey(PublicKey key) {

    static final String ALGORITHM = "Ed25519";
    static final String SIGNATURE_FIELD = ",\"signature\":\"";

    /** Null unless the text is a key as {@link #encoded} writes it. */
    static @Nullable VerifyingKey decode(String encoded) {
        try {
            var spec = new X509EncodedKeySpec(Base64.getDecoder().decode(encoded));
            return new VerifyingKey(KeyFactory.getInstance(ALGORITHM).generatePublic(spec));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return null;
        }
    }

    /** Base64 of the X.509 form. */
    String encoded() {
        return Base64.getEncoder().encodeToString(key.getEncoded());
    }

    String fingerprint() {
        return HexFormat.of().formatHex(Sha256.newDigest().digest(key.getEncoded()));
    }

    boolean signed(String line) {
        int fieldAt = line.lastIndexOf(SIGNATURE_FIELD);
        int valueAt = fieldAt + SIGNATURE_FIELD.length();
        if (fieldAt < 0 || !line.startsWith("\"}", Math.max(valueAt, line.length() - 2))) {
            return false;
        }
        String value = line.substring(valueAt, line.length() - 2);
        try {
            byte[] bytes = HexFormat.of().parseHex(value);
            Signature signature = Signature.getInstance(ALGORITHM);
            signature.initVerify(key);
            signature.update(line.substring(0, fieldAt).getBytes(UTF_8));
            // One spelling only, so that no character of a line can change unnoticed.
            return bytes.length == 64 && HexFormat.of().formatHex(bytes).equals(value) && signature.verify(bytes);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return false;
        }
    }
}
