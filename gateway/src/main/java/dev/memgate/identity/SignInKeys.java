package dev.memgate.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.LastingKey;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.security.crypto.encrypt.AesGcmBytesEncryptor;
import org.springframework.security.crypto.encrypt.BytesEncryptor;
import org.springframework.stereotype.Component;

/** Sign-in's uses of the gateway's secret, on which every replica agrees. */
@Component
public class SignInKeys {

    private static final String MAC = "HmacSHA256";

    private final SecretKeySpec macKey;
    private final SecretKeySpec sessionKey;
    private final BytesEncryptor encryptor;

    SignInKeys(GatewaySecret secret) {
        this.macKey = new SecretKeySpec(secret.derive("sign-in-mac"), MAC);
        this.sessionKey = new SecretKeySpec(secret.lasting(LastingKey.SESSION_SIGNATURES), MAC);
        this.encryptor = AesGcmBytesEncryptor.withSecretKey(new SecretKeySpec(secret.derive("sign-in-seal"), "AES"))
                .build();
    }

    /** A value that only the gateway can work out from the text, and that is useless for any other purpose. */
    public String mac(String purpose, String text) {
        return mac(macKey, purpose, text);
    }

    /** Like {@link #mac}, but the same after the secret has been rotated. */
    String sessionSignature(String text) {
        return mac(sessionKey, "session", text);
    }

    private static String mac(SecretKeySpec key, String purpose, String text) {
        try {
            Mac mac = Mac.getInstance(MAC);
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal((purpose + "\n" + text).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + MAC, e);
        }
    }

    public String seal(String text) {
        return Base64.getEncoder().encodeToString(encryptor.encrypt(text.getBytes(UTF_8)));
    }

    /** Empty if the text was sealed under another secret. */
    public Optional<String> open(String sealed) {
        try {
            return Optional.of(new String(encryptor.decrypt(Base64.getDecoder().decode(sealed)), UTF_8));
        } catch (IllegalArgumentException | IllegalStateException e) {
            return Optional.empty();
        }
    }
}
