package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.Json;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import lombok.With;
import tools.jackson.databind.JsonNode;

/**
 * An event as a block holds it, from which its body comes back byte for byte.
 *
 * @param micros its time, since 1970
 * @param caller the number under which {@link EventCallers} keeps the fields between the request's id and the action
 * @param hashStart the first 16 bits of its hash, which is enough to tell which event of a block was edited
 * @param rest the body from the action on
 */
record PackedEvent(
        UUID id,
        long micros,
        UUID requestId,
        int caller,
        int hashStart,
        @With String rest) {

    private static final UUID NO_ID = new UUID(0, 0);

    /** An event whose caller has no number yet. */
    record Parts(UUID id, long micros, UUID requestId, String caller, String rest) {

        /** A body that names its member after its action, or opens in another way, as an earlier release's may, is kept whole in the caller's place. */
        static Parts of(String body, JsonNode fields) {
            UUID id = idOrNone(fields.path("id"));
            UUID requestId = idOrNone(fields.path("requestId"));
            long micros = microsOf(Instant.parse(fields.path("time").asString()));
            String opening = opening(id, micros, requestId);
            int action = body.indexOf(",\"action\":");
            return body.startsWith(opening) && body.lastIndexOf(",\"member\":", action) >= opening.length()
                    ? new Parts(id, micros, requestId, body.substring(opening.length(), action), body.substring(action))
                    : new Parts(id, micros, requestId, body, "");
        }

        PackedEvent packed(int callerNumber, ChainLink link) {
            return new PackedEvent(id, micros, requestId, callerNumber, hashStartOf(link), rest);
        }
    }

    /** A caller's fields as an object. */
    static JsonNode callerFields(String caller) {
        return Json.MAPPER.readTree(caller.startsWith("{") ? caller : "{" + caller.substring(1) + "}");
    }

    static long microsOf(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    static Instant timeOf(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    Instant time() {
        return timeOf(micros);
    }

    String body(String callerFields) {
        return callerFields.startsWith("{") ? callerFields : opening(id, micros, requestId) + callerFields + rest;
    }

    /** Hashes are worked out again. If this one is not what was sealed, it gets one that no verifier will accept. */
    ChainLink link(ChainLink previous, String body) {
        ChainLink link = previous.next(body);
        return hashStartOf(link) == hashStart
                ? link
                : new ChainLink(link.seq(), "%04x".formatted(hashStart) + "0".repeat(60));
    }

    /** A block: the number of events, the ids and numbers of each, and then all the rests as compressed lines. */
    static String pack(List<PackedEvent> events) {
        PackedBytes block = PackedBytes.empty();
        var rests = new StringJoiner("\n");
        block.writeNumber(events.size());
        long previous = 0;
        for (PackedEvent event : events) {
            block.writeId(event.id);
            block.writeDifference(event.micros - previous);
            block.writeId(event.requestId);
            block.writeNumber(event.caller);
            block.buffer().writeShort(event.hashStart);
            rests.add(event.rest);
            previous = event.micros;
        }
        try (var compressed = new DeflaterOutputStream(new ByteBufOutputStream(block.buffer()))) {
            compressed.write(rests.toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return block.base64();
    }

    /** A block that was mangled in the database has no events, so an export shows them as missing. */
    static List<PackedEvent> unpack(String base64) {
        PackedBytes block = PackedBytes.ofBase64(base64);
        var events = new ArrayList<PackedEvent>();
        try {
            long micros = 0;
            for (long left = block.readNumber(); left > 0; left--) {
                UUID id = block.readId();
                micros += block.readDifference();
                events.add(new PackedEvent(
                        id,
                        micros,
                        block.readId(),
                        (int) block.readNumber(),
                        block.buffer().readUnsignedShort(),
                        ""));
            }
            try (var compressed = new InflaterInputStream(new ByteBufInputStream(block.buffer()))) {
                String[] rests = new String(compressed.readAllBytes(), UTF_8).split("\n", -1);
                return IntStream.range(0, events.size())
                        .mapToObj(i -> events.get(i).withRest(rests[i]))
                        .toList();
            }
        } catch (IOException | IndexOutOfBoundsException e) {
            return List.of();
        }
    }

    private static int hashStartOf(ChainLink link) {
        return HexFormat.fromHexDigits(link.hash(), 0, 4);
    }

    private static String opening(UUID id, long micros, UUID requestId) {
        return "{\"id\":\"" + id + "\",\"time\":\"" + timeOf(micros) + "\",\"requestId\":\"" + requestId + '"';
    }

    private static UUID idOrNone(JsonNode text) {
        try {
            return UUID.fromString(text.asString(""));
        } catch (IllegalArgumentException e) {
            return NO_ID;
        }
    }
}
