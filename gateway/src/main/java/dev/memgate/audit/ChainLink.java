package dev.memgate.audit;

import dev.memgate.secret.Sha256;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A place in the chain: the event with this number, whose hash covers it and every event before it. */
record ChainLink(long seq, String hash) {

    static final ChainLink START = new ChainLink(0, "0".repeat(64));

    private static final String HASH_FIELD = ",\"hash\":\"";

    /** The link of the event that follows, given its body. */
    ChainLink next(String body) {
        return new ChainLink(seq + 1, hashAfter(opening(seq + 1, body)));
    }

    /** This link's event as a line of an export. */
    String line(String body) {
        return opening(seq, body) + HASH_FIELD + hash + "\"}";
    }

    /** The link of the event that follows, given its line; null unless the line holds the right hash. */
    @Nullable
    ChainLink follow(String line) {
        int hashAt = line.lastIndexOf(HASH_FIELD);
        if (hashAt < 0) {
            return null;
        }
        String expected = hashAfter(line.substring(0, hashAt));
        return line.substring(hashAt).equals(HASH_FIELD + expected + "\"}") ? new ChainLink(seq + 1, expected) : null;
    }

    /** Resumes an export after this event. */
    String cursor() {
        return seq + "-" + hash;
    }

    private String hashAfter(String opening) {
        return HexFormat.of().formatHex(Sha256.of(hash + opening));
    }

    /** A line up to its hash. A body that was mangled in the database is shown as it is, for the verifier to find. */
    private static String opening(long seq, String body) {
        String fields = body.startsWith("{") && body.endsWith("}") ? body.substring(1, body.length() - 1) : body;
        return "{\"type\":\"event\",\"seq\":" + seq + "," + fields;
    }
}
