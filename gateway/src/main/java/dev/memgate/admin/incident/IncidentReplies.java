package dev.memgate.admin.incident;

import dev.memgate.audit.AuditActor;
import dev.memgate.audit.ExposureSearch;
import dev.memgate.incident.DocumentDossiers;
import dev.memgate.incident.DocumentReadings;
import dev.memgate.incident.SentenceTraces;
import dev.memgate.input.Json;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistory;
import java.time.Instant;
import java.util.Collection;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Documents, and what is found out about them, as JSON. */
public final class IncidentReplies {

    private IncidentReplies() {}

    /** Holds no text, metadata, custom id, size or fingerprint, since the document may be private. */
    static ObjectNode document(DocumentDossiers.Dossier dossier) {
        DocumentHistory history = dossier.history();
        DocumentEntry document = history.document();
        ObjectNode view = Json.object()
                .put("id", document.id())
                .put("pool", dossier.pool())
                .put("shared", dossier.shared())
                .put("kind", word(document.kind()))
                .put("memberId", text(document.memberId()))
                .put("member", dossier.names().get(document.memberId()))
                .put("createdAt", text(document.createdAt()))
                .put("deletedAt", text(history.deletedAt()));
        view.set("quarantineIds", texts(history.quarantines()));
        return view.set(
                "writes",
                array(
                        history.parts(),
                        part -> Json.object()
                                .put("partId", part.id())
                                .put("memberId", text(part.author().memberId()))
                                .put("member", dossier.names().get(part.author().memberId()))
                                .put("tokenId", text(part.author().tokenId()))
                                .put("cli", part.author().cli())
                                .put("machine", part.author().machine())
                                .put("source", part.author().source())
                                .put("requestId", part.author().requestId())
                                .put("state", word(part.state()))
                                .put("createdAt", text(part.createdAt()))));
    }

    static ObjectNode exposure(String documentId, DocumentDossiers.Exposure exposure) {
        ObjectNode view = Json.object().put("documentId", documentId);
        view.set("certain", array(exposure.certain(), IncidentReplies::recipient));
        return view.set("possible", array(exposure.possible(), IncidentReplies::recipient));
    }

    static ObjectNode trace(SentenceTraces.Trace trace) {
        ObjectNode view = Json.object();
        view.set(
                "matches",
                array(
                        trace.matches(),
                        match -> Json.object()
                                .put("pool", match.pool())
                                .put("score", match.score())
                                .put("text", match.text())
                                .set(
                                        "document",
                                        match.document() == null
                                                ? Json.object().nullNode()
                                                : document(match.document()))));
        return view.set(
                "unsearched",
                array(
                        trace.unsearched(),
                        pool -> Json.object()
                                .put("pool", pool.pool())
                                .put("error", pool.problem().message())));
    }

    static ObjectNode reading(DocumentReadings.Reading reading) {
        return Json.object()
                .put("complete", reading.complete())
                .set(
                        "parts",
                        array(
                                reading.pieces(),
                                piece -> Json.object()
                                        .put("partId", piece.partId())
                                        .put("text", piece.text())));
    }

    /** The fields that every quarantine, purge, sweep and private look starts with. */
    static ObjectNode act(UUID id, String reason, String createdBy, Instant createdAt) {
        return Json.object()
                .put("id", text(id))
                .put("reason", reason)
                .put("createdBy", createdBy)
                .put("createdAt", text(createdAt));
    }

    static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> view) {
        return Json.array().addAll(items.stream().map(view).toList());
    }

    static ArrayNode texts(Collection<?> items) {
        return array(items, item -> Json.array().stringNode(item.toString()));
    }

    public static @Nullable String text(@Nullable Object value) {
        return value == null ? null : value.toString();
    }

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static ObjectNode recipient(ExposureSearch.Recipient recipient) {
        AuditActor actor = recipient.actor();
        return Json.object()
                .put("memberId", text(actor.memberId()))
                .put("member", actor.member())
                .put("tokenId", text(actor.tokenId()))
                .put("cli", actor.cli())
                .put("machine", actor.machine())
                .put("count", recipient.count())
                .put("firstAt", text(recipient.firstAt()))
                .put("lastAt", text(recipient.lastAt()));
    }
}
