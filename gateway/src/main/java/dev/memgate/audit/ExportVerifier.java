package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import dev.memgate.secret.Sha256;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Checks an export line by line, in constant memory, with nothing but the key that the export carries. */
final class ExportVerifier {

    private final MessageDigest digest = Sha256.newDigest();
    private @Nullable VerifyingKey key;
    private ChainLink start = ChainLink.START;
    private ChainLink last = ChainLink.START;
    private long vouchedUpTo;
    private long lineNumber;
    private boolean ended;

    /** What is wrong, and where. */
    static final class Fault extends Exception {
        private static final long serialVersionUID = 1L;

        Fault(long line, String what) {
            super("line " + line + ": " + what, null, false, false);
        }
    }

    /** An export that verified: the events after {@code start} up to {@code last}. */
    record Verified(VerifyingKey key, ChainLink start, ChainLink last) {}

    /** Takes the next line, without its ending. */
    void read(String line) throws Fault {
        lineNumber++;
        if (line.isBlank()) {
            return;
        }
        if (ended) {
            throw fault("there is more after the trailer. Verify each export as a file of its own");
        }
        JsonNode fields = parse(line);
        String type = fields.path("type").asString("");
        if (key == null) {
            header(type, fields, line);
        } else {
            switch (type) {
                case "event" -> event(fields, line);
                case ChainCheckpoint.SEALED -> checkpoint(ChainCheckpoint.read(type, line, key));
                case "trailer" -> trailer(fields, key.signed(line));
                default ->
                    throw fault("the line after event %d is no event, checkpoint or trailer".formatted(last.seq()));
            }
        }
        digest.update((line + "\n").getBytes(UTF_8));
    }

    long eventsRead() {
        return last.seq() - start.seq();
    }

    Verified finish() throws Fault {
        if (key == null) {
            throw new Fault(1, "the file is empty");
        }
        if (!ended) {
            throw fault("the export is cut off after event %d: it has no trailer".formatted(last.seq()));
        }
        return new Verified(key, start, last);
    }

    /** A fault of the line that would be read next. */
    Fault unreadable(String what) {
        return new Fault(lineNumber + 1, what);
    }

    private JsonNode parse(String line) throws Fault {
        try {
            return Json.MAPPER.readTree(line);
        } catch (JacksonException e) {
            throw fault(
                    key == null
                            ? "this is not JSON. Only an export in JSON Lines can be verified"
                            : "the line after event %d is not JSON: it was edited or cut off".formatted(last.seq()));
        }
    }

    private void header(String type, JsonNode fields, String line) throws Fault {
        if (!type.equals("header")) {
            throw fault("the header is missing: the start was cut off, or this is not an audit export");
        }
        if (fields.path("format").asInt(0) != ChainExport.FORMAT) {
            throw fault("the header was edited, or the export needs a newer version of Memgate");
        }
        VerifyingKey carried = VerifyingKey.decode(fields.path("publicKey").asString(""));
        if (carried == null || !carried.signed(line)) {
            throw fault("the header was edited");
        }
        key = carried;
        start = new ChainLink(
                fields.path("after").asLong(0), fields.path("previousHash").asString(""));
        last = start;
        vouchedUpTo = start.seq();
    }

    private void event(JsonNode fields, String line) throws Fault {
        long expected = last.seq() + 1;
        long found = fields.path("seq").asLong(expected);
        if (found != expected) {
            throw fault("event %d stands where event %d belongs: events were %s"
                    .formatted(found, expected, found > expected ? "removed or reordered" : "repeated or reordered"));
        }
        ChainLink next = last.follow(line);
        if (next == null) {
            throw fault("event %d was edited: it does not match its hash".formatted(expected));
        }
        last = next;
    }

    private void checkpoint(@Nullable ChainCheckpoint checkpoint) throws Fault {
        if (checkpoint == null) {
            throw fault("the checkpoint after event %d was edited, or signed with another key".formatted(last.seq()));
        }
        if (checkpoint.link().seq() != last.seq()) {
            throw fault("the checkpoint for event %d follows event %d: events were removed or reordered"
                    .formatted(checkpoint.link().seq(), last.seq()));
        }
        if (!checkpoint.link().equals(last)) {
            throw fault("an event from %d to %d was edited and the hashes made again: they do not match the checkpoint"
                    .formatted(vouchedUpTo + 1, last.seq()));
        }
        if (checkpoint.since() > vouchedUpTo + 1) {
            throw unvouched(checkpoint.since() - 1);
        }
        vouchedUpTo = last.seq();
    }

    private void trailer(JsonNode fields, boolean signed) throws Fault {
        if (!signed) {
            throw fault("the trailer was edited");
        }
        long upTo = fields.path("upTo").asLong(0);
        if (upTo > last.seq()) {
            throw fault("events %d to %d were cut off the end".formatted(last.seq() + 1, upTo));
        }
        if (vouchedUpTo < last.seq()) {
            throw unvouched(last.seq());
        }
        if (!fields.path("digest").asString("").equals(HexFormat.of().formatHex(digest.digest()))) {
            throw fault(
                    "the trailer is for other lines: a checkpoint was removed or repeated, or exports were spliced");
        }
        ended = true;
    }

    private Fault unvouched(long upTo) {
        return fault("no checkpoint vouches for events %d to %d: they were forged, or their checkpoint was removed"
                .formatted(vouchedUpTo + 1, upTo));
    }

    private Fault fault(String what) {
        return new Fault(lineNumber, what);
    }
}
