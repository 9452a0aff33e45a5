package dev.memgate.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.spec.SecretKeySpec;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.springframework.security.crypto.encrypt.AesGcmBytesEncryptor;
import org.springframework.security.crypto.encrypt.BytesEncryptor;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Derives a separate key for each purpose, by HKDF-SHA256 (RFC 5869). */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class GatewaySecret {

    private final byte[] extracted;
    /** Lasting keys from an earlier secret, in hex by purpose. */
    private final JsonNode inherited;

    public GatewaySecret(String material) {
        this(hmac("memgate".getBytes(UTF_8), material.getBytes(UTF_8)), Json.object());
    }

    /**
     * 32 bytes. Stored data depends on the purpose's exact spelling, so it can never change. A rotation changes the
     * key, so whatever is stored under it needs a {@link Rekeying}.
     */
    public byte[] derive(String purpose) {
        return hmac(extracted, (purpose + '\u0001').getBytes(UTF_8));
    }

    /** 32 bytes that no rotation changes. */
    public byte[] lasting(LastingKey key) {
        return inherited.has(key.purpose)
                ? HexFormat.of().parseHex(inherited.path(key.purpose).asString())
                : derive(key.purpose);
    }

    /** Tells secrets apart without revealing them. */
    public String fingerprint() {
        return HexFormat.of().formatHex(derive("fingerprint"));
    }

    /** The lasting keys, encrypted so that only the successor can be {@link #inheriting} them. */
    String bequeathTo(GatewaySecret successor) {
        ObjectNode keys = Json.object();
        for (LastingKey key : LastingKey.values()) {
            keys.put(key.purpose, HexFormat.of().formatHex(lasting(key)));
        }
        return Base64.getEncoder().encodeToString(successor.wrapper().encrypt(Json.MAPPER.writeValueAsBytes(keys)));
    }

    GatewaySecret inheriting(String bequest) {
        return new GatewaySecret(
                extracted,
                Json.MAPPER.readTree(wrapper().decrypt(Base64.getDecoder().decode(bequest))));
    }

    private BytesEncryptor wrapper() {
        return AesGcmBytesEncryptor.withSecretKey(new SecretKeySpec(derive("lasting keys"), "AES"))
                .build();
    }

    private static byte[] hmac(byte[] key, byte[] message) {
        return Hmac.newMac(key).doFinal(message);
    }
}
