package dev.memgate.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.memory.WriteDraft;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.Hmac;
import dev.memgate.secret.LastingKey;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.springframework.stereotype.Component;

/** Keyed hashes of text, so that a copy of the database does not let anyone confirm a guess at what was written. */
@Component
public class TextFingerprints {

    private static final int BYTES_KEPT = 18;

    private final Hmac hmac;

    TextFingerprints(GatewaySecret secret) {
        this.hmac = new Hmac(secret.lasting(LastingKey.FINGERPRINTS));
    }

    public String of(String text) {
        return of(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }

    /** Whether the first so many characters of the text have this fingerprint. */
    public boolean startsWith(String text, int length, String fingerprint) {
        return length > 0
                && length <= text.length()
                && of(text.substring(0, length)).equals(fingerprint);
    }

    public String of(WriteDraft draft) {
        return draft.upload() == null ? of(draft.content()) : of(draft.upload().bytes());
    }

    private String of(ByteBuffer bytes) {
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(hmac.of(bytes), BYTES_KEPT));
    }
}
