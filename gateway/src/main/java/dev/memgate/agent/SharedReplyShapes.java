package dev.memgate.agent;

import dev.memgate.edit.RemovalOutcome;
import dev.memgate.guard.SecretDetectors;
import dev.memgate.input.JsTimes;
import dev.memgate.input.Json;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.WriteAcknowledgement;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the pieces of a reply that the dialects agree on. */
public final class SharedReplyShapes {

    private SharedReplyShapes() {}

    public static String time(Instant instant) {
        return JsTimes.format(instant);
    }

    public static ObjectNode times(ObjectNode node, Instant createdAt, Instant updatedAt) {
        return node.put("createdAt", time(createdAt)).put("updatedAt", time(updatedAt));
    }

    public static <T> ArrayNode array(List<T> items, Function<T, ? extends JsonNode> writer) {
        ArrayNode array = Json.array();
        items.forEach(item -> array.add(writer.apply(item)));
        return array;
    }

    public static String status(Document.Status status) {
        return status == Document.Status.DREAMING ? "done" : status.name().toLowerCase(Locale.ROOT);
    }

    public static String dreamingStatus(Document.Status status) {
        return status == Document.Status.DONE || status == Document.Status.FAILED ? "done" : "dreaming";
    }

    public static ObjectNode acknowledgement(WriteAcknowledgement acknowledgement) {
        ObjectNode node =
                Json.object().put("id", acknowledgement.documentId()).put("status", status(acknowledgement.status()));
        if (!acknowledgement.removals().isEmpty()) {
            node.putObject("memgate").set("removed", Json.MAPPER.valueToTree(acknowledgement.removals()));
        }
        return node;
    }

    /** The gateway's own account of a document, under the key {@code memgate}. */
    public static ObjectNode withReceipts(ObjectNode node, Document document) {
        ObjectNode account = node.putObject("memgate");
        account.set("removed", Json.MAPPER.valueToTree(document.removals()));
        account.set(
                "receipts",
                array(
                        document.receipts(),
                        receipt -> Json.object()
                                .put("state", receipt.state())
                                .put("reason", receipt.reason())
                                .put("acceptedAt", time(receipt.acceptedAt()))));
        return node;
    }

    public static ObjectNode pagination(ListRequest listing, long total) {
        return Json.object()
                .put("currentPage", listing.offset() / listing.limit() + 1)
                .put("limit", listing.limit())
                .put("totalItems", total)
                .put("totalPages", (total + listing.limit() - 1) / listing.limit());
    }

    /** A hit, less what the dialects write differently. */
    public static ObjectNode hit(SearchHit hit) {
        Passage passage = hit.passage();
        return Json.object()
                .put("id", passage.id())
                .put(passage.kind() == Passage.Kind.MEMORY ? "memory" : "chunk", passage.text())
                .put("similarity", hit.score())
                .set("metadata", Json.tree(passage.metadata()));
    }

    /** A memory, less its times. */
    public static ObjectNode memory(Passage memory) {
        Passage.Traits traits = memory.traits();
        return Json.object()
                .put("id", memory.id())
                .put("memory", memory.text())
                .put("isStatic", traits.isStatic())
                .put("isInference", traits.isInference())
                .put("isLatest", traits.isLatest())
                .put("isForgotten", traits.isForgotten())
                .put("version", traits.version())
                .set("metadata", Json.tree(memory.metadata()));
    }

    /** A chunk, less its time. */
    public static ObjectNode chunk(Passage chunk, int position) {
        return Json.object()
                .put("id", chunk.id())
                .put("position", position)
                .put("content", chunk.text())
                .put("type", "text")
                .set("metadata", Json.tree(chunk.metadata()));
    }

    /** The relatives of one kind. */
    public static ArrayNode related(
            Passage passage, Passage.Kinship kinship, Function<Passage.Related, ObjectNode> writer) {
        return array(
                passage.related().stream()
                        .filter(related -> related.kinship() == kinship)
                        .toList(),
                writer);
    }

    /** Without the full stop: opencode moves on to its next namespace only for exactly "Document not found". */
    public static ArrayNode errors(List<RemovalOutcome> removals) {
        ArrayNode errors = Json.array();
        for (RemovalOutcome removal : removals) {
            Problem problem = removal.problem();
            if (problem != null) {
                errors.addObject()
                        .put("id", SecretDetectors.redact(removal.id()))
                        .put("error", problem.message().replaceFirst("\\.$", ""));
            }
        }
        return errors;
    }
}
