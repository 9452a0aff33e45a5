package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpMethod.DELETE;
import static org.springframework.http.HttpMethod.PATCH;
import static org.springframework.http.HttpMethod.POST;

import dev.memgate.input.Json;
import dev.memgate.limit.BudgetLane;
import dev.memgate.memory.CallError;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.StoreWriter;
import dev.memgate.store.StoredPart;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes pools that live on Supermemory. A part is written under its own id, so sending it again changes nothing. */
@Component
@Qualifier("supermemory")
final class SupermemoryWriter implements StoreWriter {

    private static final Duration UPLOAD_TIMEOUT = Duration.ofSeconds(50);
    /** Errors for single ids are free text. This is the wording that the vendor's own clients take for "missing". */
    private static final Pattern MISSING = Pattern.compile("not found|does not exist", Pattern.CASE_INSENSITIVE);

    private final Upstreams upstreams;
    private final StampedDocuments documents;

    SupermemoryWriter(Upstreams upstreams) {
        this.upstreams = upstreams;
        this.documents = new StampedDocuments(upstreams);
    }

    @Override
    public Mono<Void> add(PoolSide side, List<OutgoingPart> parts) {
        if (parts.isEmpty()) {
            return Mono.empty();
        }
        return parts.size() == 1 ? addOne(side, parts.get(0)) : addBatch(side, parts);
    }

    private Mono<Void> addOne(PoolSide side, OutgoingPart part) {
        var call = write("add", POST, "/document", SupermemoryWriter::acceptedId);
        return upstreams
                .send(side, () -> call.with(document(part).setAll(processing(part))))
                .then();
    }

    private Mono<Void> addBatch(PoolSide side, List<OutgoingPart> parts) {
        ObjectNode body = processing(parts.get(0));
        ArrayNode batch = body.putArray("documents");
        parts.forEach(part -> batch.add(document(part)));
        var call = write("batch", POST, "/document/batch", reply -> allAccepted(reply, parts.size()));
        return upstreams.send(side, () -> call.with(body)).then();
    }

    private static int allAccepted(JsonNode reply, int sent) {
        List<JsonNode> results = V5ReplyParser.items(reply, "results").toList();
        long errors = results.stream()
                .filter(result -> V5ReplyParser.text(result, "status").equals("error"))
                .count();
        long failed = Math.max(errors, reply.path("failed").intValue(0));
        if (failed > 0) {
            throw Problem.of(
                    CallError.UPSTREAM_REFUSED,
                    "Supermemory refused %d of %d documents in a batch.".formatted(failed, sent));
        }
        if (results.size() != sent) {
            throw new UpstreamOutage(UpstreamOutage.Kind.UNREADABLE);
        }
        return sent;
    }

    /** Uploads take no id, so only the stamp can show that an earlier attempt arrived. */
    @Override
    public Mono<String> upload(PoolSide side, OutgoingPart part, boolean again) {
        ObjectNode fields = details(part).setAll(processing(part));
        var call = write("upload", POST, "/document/file", SupermemoryWriter::acceptedId)
                .within(UPLOAD_TIMEOUT);
        Mono<String> send =
                upstreams.send(side, () -> call.with(UploadForm.encode(fields, requireNonNull(part.upload()))));
        return again ? findUpload(side, part.id()).switchIfEmpty(send) : send;
    }

    @Override
    public Mono<String> findUpload(PoolSide side, String partId) {
        return documents
                .find(side, List.of(partId), BudgetLane.WRITE)
                .mapNotNull(rows -> rows.isEmpty() ? null : rows.get(0).upstreamId());
    }

    @Override
    public Mono<Outcome> relabel(PoolSide side, String storeId, OutgoingPart part) {
        var call = write("relabel", PATCH, "/document/" + UpstreamRequest.segment(storeId), reply -> {
            acceptedId(reply);
            return Outcome.DONE;
        });
        call.ifMissing(Mono.just(Outcome.MISSING)).ifStatus(409, Mono.just(Outcome.BUSY));
        return upstreams.send(side, call.with(details(part).retain("metadata", "date")));
    }

    @Override
    public Mono<Map<String, Outcome>> remove(PoolSide side, List<String> storeIds) {
        List<String> ids = storeIds.stream().distinct().toList();
        if (ids.isEmpty()) {
            return Mono.just(Map.of());
        }
        var call = write("remove", DELETE, "/document", reply -> outcomes(reply, ids))
                .ifMissing(Mono.just(each(ids, Outcome.MISSING)))
                .ifStatus(409, Mono.just(each(ids, Outcome.BUSY)));
        return upstreams.send(side, call.with(ids(ids)));
    }

    private static Map<String, Outcome> outcomes(JsonNode reply, List<String> ids) {
        Map<String, Outcome> outcomes = each(ids, Outcome.DONE);
        boolean unattributed = false;
        for (JsonNode error : V5ReplyParser.items(reply, "errors").toList()) {
            Outcome outcome = isMissing(error) ? Outcome.MISSING : Outcome.BUSY;
            unattributed |= outcomes.replace(V5ReplyParser.text(error, "id"), outcome) == null;
        }
        // An error under an id of the upstream's own could be about any of them, so none is confirmed yet.
        if (unattributed) {
            outcomes.replaceAll((id, outcome) -> outcome == Outcome.DONE ? Outcome.BUSY : outcome);
        }
        // Nor does silence confirm a delete: it may stand for a document that the upstream cannot see yet.
        if (reply.path("count").intValue(ids.size()) < Collections.frequency(outcomes.values(), Outcome.DONE)) {
            outcomes.replaceAll((id, outcome) -> outcome == Outcome.DONE ? Outcome.MISSING : outcome);
        }
        return outcomes;
    }

    @Override
    public Mono<Void> forget(PoolSide side, List<String> memoryIds) {
        if (memoryIds.isEmpty()) {
            return Mono.empty();
        }
        var call = write("forget", DELETE, "/memories", SupermemoryWriter::allForgotten)
                .ifMissing(Mono.empty());
        return upstreams.send(side, call.with(ids(memoryIds))).then();
    }

    private static int allForgotten(JsonNode reply) {
        boolean left = V5ReplyParser.items(reply, "errors")
                .anyMatch(error -> !isMissing(error)
                        && !V5ReplyParser.text(error, "error")
                                .toLowerCase(Locale.ROOT)
                                .contains("already"));
        if (left) {
            throw Problem.of(CallError.UPSTREAM_UNAVAILABLE, "Supermemory could not forget every memory yet.");
        }
        return reply.required("count").intValue();
    }

    @Override
    public Mono<List<StoredPart>> receipts(PoolSide side, List<String> partIds) {
        return documents
                .find(side, partIds, BudgetLane.RECEIPT)
                .flatMap(rows -> documents.withMemoryCounts(side, rows))
                .map(StampedDocuments::parts);
    }

    @Override
    public Mono<String> copyToRequeue(PoolSide side, String partId) {
        return documents
                .withContent(side, List.of(partId))
                .mapNotNull(rows -> rows.isEmpty() ? null : rows.get(0).part().content());
    }

    private static <T> UpstreamRequest<T> write(
            String operation, HttpMethod method, String path, Function<JsonNode, T> reader) {
        return new UpstreamRequest<>(operation, BudgetLane.WRITE, method, path, reader);
    }

    private static String acceptedId(JsonNode reply) {
        return V5ReplyParser.text(reply, "id");
    }

    private static boolean isMissing(JsonNode error) {
        return MISSING.matcher(V5ReplyParser.text(error, "error")).find();
    }

    private static Map<String, Outcome> each(List<String> ids, Outcome outcome) {
        var outcomes = new LinkedHashMap<String, Outcome>();
        ids.forEach(id -> outcomes.put(id, outcome));
        return outcomes;
    }

    private static ObjectNode ids(List<String> ids) {
        return Json.object().set("ids", Json.MAPPER.valueToTree(ids));
    }

    private static ObjectNode document(OutgoingPart part) {
        return Json.object().put("id", part.id()).put("content", part.content()).setAll(details(part));
    }

    /** What is absent is left out, since v5 refuses a null. */
    private static ObjectNode details(OutgoingPart part) {
        IngestOptions options = part.options();
        ObjectNode details = Json.object().set("metadata", Json.tree(part.metadata()));
        if (!options.group().values().isEmpty()) {
            details.set("group", Json.tree(options.group()));
        }
        return details.put("supportingContext", options.context())
                .put("date", options.date())
                .removeNulls();
    }

    private static ObjectNode processing(OutgoingPart part) {
        return Json.object()
                .put("taskType", part.options().searchOnly() ? "superrag" : "memory")
                .put("dreaming", part.options().instant() ? "instant" : "dynamic");
    }
}
