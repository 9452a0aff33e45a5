package dev.memgate.testing;

import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A document that the {@link FakeUpstream} holds, with the chunks and memories made from it. */
final class FakeDocument {

    private static final Pattern SENTENCE_END = Pattern.compile("(?<=[.!?])\\s+|\\n+");
    private static final int MAX_MEMORIES_PER_WRITE = 50;
    private static final int MAX_PIECE_LENGTH = 4000;

    private static final AtomicLong LAST_MICROS = new AtomicLong();

    /** A memory or a chunk. */
    static final class Piece {
        final String id;
        final String text;
        final FakeDocument document;
        final boolean isMemory;
        final int position;
        boolean forgotten;

        private Piece(String text, FakeDocument document, boolean isMemory, int position) {
            this.id = (isMemory ? "mem_" : "chunk_") + UUID.randomUUID();
            this.text = InputText.cut(text, MAX_PIECE_LENGTH);
            this.document = document;
            this.isMemory = isMemory;
            this.position = position;
        }

        ObjectNode json(String textKey) {
            ObjectNode json = Json.object()
                    .put("id", id)
                    .put(textKey, text)
                    .put("isLatest", true)
                    .put("isInference", false);
            json.set("metadata", document.metadata).set("system", document.times());
            return json;
        }

        ObjectNode listed() {
            return isMemory
                    ? json("memory")
                            .put("isStatic", document.isStatic())
                            .put("isForgotten", forgotten)
                            .put("version", 1)
                    : json("content")
                            .put("position", position)
                            .put("type", "text")
                            .put("documentId", document.serverId);
        }

        ObjectNode fact() {
            return Json.object().put("id", id).put("memory", text);
        }
    }

    final String serverId = "doc_" + UUID.randomUUID();
    final String id;
    String content = "";
    JsonNode metadata = Json.object();
    int writes;

    private final List<Fault> faults;
    private final Instant createdAt = now();
    Instant updatedAt = createdAt;
    private final List<Piece> chunks = new ArrayList<>();
    private final List<Piece> memories = new ArrayList<>();

    FakeDocument(@Nullable String id, List<Fault> faults) {
        this.id = id == null ? serverId : id;
        this.faults = faults;
    }

    void append(String text, boolean extract) {
        updatedAt = content.isEmpty() ? createdAt : now();
        content = content.isEmpty() ? text : content + "\n" + text;
        chunks.add(new Piece(text, this, false, chunks.size()));
        if (extract && !met(Fault.Kind.NO_MEMORIES)) {
            SENTENCE_END
                    .splitAsStream(text)
                    .filter(sentence -> !sentence.isBlank())
                    .limit(MAX_MEMORIES_PER_WRITE)
                    .forEach(sentence -> memories.add(new Piece(sentence.strip(), this, true, 0)));
        }
    }

    void replace(String text) {
        content = "";
        chunks.clear();
        memories.clear();
        append(text, true);
    }

    boolean met(Fault.Kind kind) {
        return faults.stream().anyMatch(fault -> fault.kind == kind);
    }

    boolean isStill(Fault.Kind kind) {
        return !faults.isEmpty() && faults.stream().anyMatch(fault -> fault.kind == kind && !fault.isLifted());
    }

    boolean isStatic() {
        return metadata.path("isStatic").asBoolean(false);
    }

    String status() {
        if (isStill(Fault.Kind.PROCESSING)) {
            return "embedding";
        }
        return met(Fault.Kind.FAILED) ? "failed" : "done";
    }

    List<Piece> chunks() {
        return status().equals("done") ? chunks : List.of();
    }

    List<Piece> memories() {
        return status().equals("done") && !isStill(Fault.Kind.DREAMING) ? memories : List.of();
    }

    ObjectNode json(boolean withContent) {
        ObjectNode json = Json.object()
                .put("id", serverId)
                .putNull("title")
                .put("type", "text")
                .putNull("summary");
        boolean dreaming = isStill(Fault.Kind.PROCESSING) || isStill(Fault.Kind.DREAMING);
        json.set("metadata", metadata)
                .set("system", times().put("status", status()).put("dreamingStatus", dreaming ? "dreaming" : "done"));
        return withContent ? json.put("content", content) : json;
    }

    private ObjectNode times() {
        return Json.object().put("createdAt", createdAt.toString()).put("updatedAt", updatedAt.toString());
    }

    /** Never the same twice, so that changes have an order. */
    private static Instant now() {
        long micros = LAST_MICROS.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() * 1000));
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
