package dev.memgate.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.memory.Draft;
import dev.memgate.secret.Hmac;
import dev.memgate.secret.LastingKey;
import dev.memgate.secret.Secret;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.springframework.stereotype.Component;

/** Keyed hashes of text, so that a copy of the database does not let anyone confirm a guess at what was written. */
@Component
public class Fingerprints {

    private static final int BYTES_KEPT = 18;

    private final Hmac hmac;

    Fingerprints(Secret secret) {
        this.hmac = new Hmac(secret.lasting(LastingKey.FINGERPRINTS));
    }

    public String of(String text) {
        return of(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }

    public String of(Draft draft) {
        return draft.upload() == null ? of(draft.content()) : of(draft.upload().bytes());
    }

    private String of(ByteBuffer bytes) {
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(hmac.of(bytes), BYTES_KEPT));
    }
}
