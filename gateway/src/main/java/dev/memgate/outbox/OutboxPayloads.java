package dev.memgate.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.UploadedFile;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.store.OutgoingPart;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Encrypts a part for its time in the outbox.
 *
 * <p>A payload is a format byte, a 12-byte nonce, and AES-256-GCM over: the length of a JSON header, the header, and
 * the text or file. The side and part are authenticated, so a row that is moved to another side does not open.
 */
@Component
class OutboxPayloads {

    private static final byte FORMAT = 1;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int PREAMBLE_BYTES = 1 + NONCE_BYTES;

    /** Making a cipher costs as much as encrypting a usual capture. */
    private static final ThreadLocal<@Nullable Cipher> CIPHERS = new ThreadLocal<>();

    private final SecretKeySpec key;
    private final SecureRandom random;

    OutboxPayloads(GatewaySecret secret) {
        this.key = new SecretKeySpec(secret.derive("outbox payloads"), "AES");
        // The default generator reads a file for every nonce, which an event loop must not do.
        try {
            this.random = SecureRandom.getInstance("DRBG");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java runtime has no DRBG", e);
        }
        this.random.nextInt();
    }

    byte[] seal(long sideId, OutgoingPart part) {
        byte[] header = Json.MAPPER.writeValueAsBytes(header(part));
        UploadedFile upload = part.upload();
        ByteBuffer body = upload == null ? ByteBuffer.wrap(part.content().getBytes(UTF_8)) : upload.bytes();
        ByteBuffer plain = ByteBuffer.allocate(Integer.BYTES + header.length + body.remaining())
                .putInt(header.length)
                .put(header)
                .put(body)
                .flip();
        return encrypt(sideId, part.id(), plain);
    }

    /** Empty for a payload that is damaged, or was not sealed for this side and part. */
    Optional<OutgoingPart> open(long sideId, String partId, byte[] sealed) {
        return decrypt(sideId, partId, sealed).map(plain -> {
            int headerLength = ByteBuffer.wrap(plain).getInt();
            int bodyStart = Integer.BYTES + headerLength;
            JsonNode header = Json.MAPPER.readTree(plain, Integer.BYTES, headerLength);
            return part(partId, header, ByteBuffer.wrap(plain, bodyStart, plain.length - bodyStart));
        });
    }

    /** The same payload under the successor's key. Empty when {@link #open} would be. */
    Optional<byte[]> reseal(long sideId, String partId, byte[] sealed, OutboxPayloads successor) {
        return decrypt(sideId, partId, sealed).map(plain -> successor.encrypt(sideId, partId, ByteBuffer.wrap(plain)));
    }

    private byte[] encrypt(long sideId, String partId, ByteBuffer plain) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            Cipher cipher = cipher(Cipher.ENCRYPT_MODE, nonce, sideId, partId);
            ByteBuffer sealed = ByteBuffer.allocate(PREAMBLE_BYTES + cipher.getOutputSize(plain.remaining()))
                    .put(FORMAT)
                    .put(nonce);
            cipher.doFinal(plain, sealed);
            return sealed.array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Optional<byte[]> decrypt(long sideId, String partId, byte[] sealed) {
        if (sealed.length < PREAMBLE_BYTES + TAG_BITS / Byte.SIZE || sealed[0] != FORMAT) {
            return Optional.empty();
        }
        try {
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, Arrays.copyOfRange(sealed, 1, PREAMBLE_BYTES), sideId, partId);
            return Optional.of(cipher.doFinal(sealed, PREAMBLE_BYTES, sealed.length - PREAMBLE_BYTES));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, byte[] nonce, long sideId, String partId) throws GeneralSecurityException {
        Cipher cipher = CIPHERS.get();
        if (cipher == null) {
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
            CIPHERS.set(cipher);
        }
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
        cipher.updateAAD((sideId + "/" + partId).getBytes(UTF_8));
        return cipher;
    }

    private static ObjectNode header(OutgoingPart part) {
        IngestOptions options = part.options();
        ObjectNode header = Json.object()
                .put("context", options.context())
                .put("date", options.date())
                .put("searchOnly", options.searchOnly())
                .put("instant", options.instant());
        header.set("metadata", Json.tree(part.metadata()));
        header.set("group", Json.tree(options.group()));
        UploadedFile upload = part.upload();
        if (upload != null) {
            header.put("fileName", upload.name())
                    .put("fileType", upload.fileType())
                    .put("mimeType", upload.mimeType());
        }
        return header;
    }

    private static OutgoingPart part(String id, JsonNode header, ByteBuffer body) {
        var options = new IngestOptions(
                text(header, "context"),
                Json.storedMetadata(header.path("group")),
                text(header, "date"),
                header.path("searchOnly").asBoolean(),
                header.path("instant").asBoolean());
        Metadata metadata = Json.storedMetadata(header.path("metadata"));
        String fileName = text(header, "fileName");
        if (fileName == null) {
            return new OutgoingPart(id, UTF_8.decode(body).toString(), metadata, options, null);
        }
        var upload = new UploadedFile(fileName, body.slice(), text(header, "fileType"), text(header, "mimeType"));
        return new OutgoingPart(id, "", metadata, options, upload);
    }

    private static @Nullable String text(JsonNode header, String key) {
        return header.hasNonNull(key) ? header.get(key).asString() : null;
    }
}
