package dev.memgate.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.Hmac;
import dev.memgate.secret.LastingKey;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.security.crypto.encrypt.AesGcmBytesEncryptor;
import org.springframework.security.crypto.encrypt.BytesEncryptor;
import org.springframework.stereotype.Component;

/** Sign-in's uses of the gateway's secret, on which every replica agrees. */
@Component
public class SignInKeys {

    private final Hmac macKey;
    private final Hmac sessionKey;
    private final BytesEncryptor encryptor;

    SignInKeys(GatewaySecret secret) {
        this.macKey = new Hmac(secret.derive("sign-in-mac"));
        this.sessionKey = new Hmac(secret.lasting(LastingKey.SESSION_SIGNATURES));
        this.encryptor = AesGcmBytesEncryptor.withSecretKey(new SecretKeySpec(secret.derive("sign-in-seal"), "AES"))
                .build();
    }

    /** A value that only the gateway can work out from the text, and that is useless for any other purpose. */
    public String mac(String purpose, String text) {
        return macKey.hex(purpose + "\n" + text);
    }

    /** Like {@link #mac}, but the same after the secret has been rotated. */
    String sessionSignature(String text) {
        return sessionKey.hex("session\n" + text);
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
