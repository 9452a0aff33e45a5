package dev.memgate.store.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.pool.PoolSide;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Hashes that differ from side to side. They are stored, so the recipe must never change. */
final class SideHashes {
    private static final int ID_BYTES = 12;

    private SideHashes() {}

    static String chunkId(PoolSide side, String partId, int position) {
        return "mem_" + HexFormat.of().formatHex(digest(side, position + ":" + partId), 0, ID_BYTES);
    }

    static byte[] digest(PoolSide side, String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest((side.id() + ":" + text).getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
