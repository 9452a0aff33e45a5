package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;

/** Signs checkpoints and exports. It is derived from the gateway's secret at each start, and stored nowhere. */
final class SigningKey {

    private final KeyPair pair;

    SigningKey(byte[] seed) {
        // An Ed25519 private key is its 32-byte seed (RFC 8032), but the JDK gives the public half only to a generator.
        @SuppressWarnings("serial")
        var fixed = new SecureRandom() {
            @Override
            public void nextBytes(byte[] bytes) {
                System.arraycopy(seed, 0, bytes, 0, bytes.length);
            }
        };
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(VerifyingKey.ALGORITHM);
            generator.initialize(NamedParameterSpec.ED25519, fixed);
            pair = generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no Ed25519", e);
        }
        if (!(pair.getPrivate() instanceof EdECPrivateKey made
                && Arrays.equals(made.getBytes().orElse(null), seed))) {
            throw new IllegalStateException("This Java runtime cannot derive an Ed25519 key from a seed");
        }
    }

    VerifyingKey verifyingKey() {
        return new VerifyingKey(pair.getPublic());
    }

    /** The statement as one line, with its signature as the last field. */
    String sign(Object statement) {
        String json = Json.MAPPER.writeValueAsString(statement);
        String opening = json.substring(0, json.length() - 1);
        try {
            Signature signature = Signature.getInstance(VerifyingKey.ALGORITHM);
            signature.initSign(pair.getPrivate());
            signature.update(opening.getBytes(UTF_8));
            return opening + VerifyingKey.SIGNATURE_FIELD + HexFormat.of().formatHex(signature.sign()) + "\"}";
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Ed25519 refused its own key", e);
        }
    }
}
