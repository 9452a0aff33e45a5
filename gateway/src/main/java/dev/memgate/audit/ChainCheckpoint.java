package dev.memgate.audit;

import dev.memgate.input.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A signed statement about a link.
 *
 * @param since the first event of the unbroken run that ends at the link. A checkpoint vouches for nothing earlier, so
 *     sealing on top of a forgery does not make the forgery good
 * @param line the statement as it is stored and exported
 */
record ChainCheckpoint(ChainLink link, long since, Instant time, String line) {

    /** The gateway sealed the events up to the link. */
    static final String SEALED = "checkpoint";

    /** The gateway dropped the events up to the link, for their age. */
    static final String DROPPED = "retention";

    private record Statement(String type, long since, long upTo, String hash, Instant time) {}

    static ChainCheckpoint sign(String type, ChainLink link, long since, Instant time, SigningKey key) {
        String line = key.sign(new Statement(type, since, link.seq(), link.hash(), time));
        return new ChainCheckpoint(link, since, time, line);
    }

    /** Null unless the line is a statement of that type, signed with that key. */
    static @Nullable ChainCheckpoint read(String type, String line, VerifyingKey key) {
        if (!key.signed(line)) {
            return null;
        }
        JsonNode fields = Json.MAPPER.readTree(line);
        if (!fields.path("type").asString().equals(type)) {
            return null;
        }
        var link =
                new ChainLink(fields.path("upTo").asLong(), fields.path("hash").asString());
        return new ChainCheckpoint(
                link,
                fields.path("since").asLong(),
                Instant.parse(fields.path("time").asString()),
                line);
    }
}
