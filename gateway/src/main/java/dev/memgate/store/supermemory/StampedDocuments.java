package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;

import dev.memgate.input.Json;
import dev.memgate.limit.BudgetLane;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.StoredPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the upstream's documents by the part stamped into them, since it may list them under ids of its own. */
@RequiredArgsConstructor
final class StampedDocuments {

    private static final int UNKNOWN = -1;
    private static final int GETS_AT_ONCE = 4;

    /** A document under the id that the upstream gave in its list. */
    record Row(String upstreamId, StoredPart part) {

        Row with(@Nullable String content, int memoryCount) {
            return new Row(upstreamId, part.withContent(content).withMemoryCount(memoryCount));
        }
    }

    private final Upstreams upstreams;

    static List<StoredPart> parts(List<Row> rows) {
        return rows.stream().map(Row::part).toList();
    }

    Mono<List<Row>> find(PoolSide side, List<String> partIds, BudgetLane lane) {
        return partIds.isEmpty() ? Mono.just(List.of()) : upstreams.send(side, () -> list(partIds, lane, false));
    }

    /** One call where the upstream lists content, and otherwise one more for each document. */
    Mono<List<Row>> withContent(PoolSide side, List<String> partIds) {
        if (partIds.isEmpty()) {
            return Mono.just(List.of());
        }
        return Mono.defer(() -> withContent(side, partIds, upstreams.named(side.store()).listsContent));
    }

    private Mono<List<Row>> withContent(PoolSide side, List<String> partIds, AtomicBoolean listsContent) {
        Mono<List<Row>> oneByOne = find(side, partIds, BudgetLane.RECALL)
                // The same list has worked without content, so the earlier 400 was for that option.
                .doOnNext(rows -> listsContent.set(false))
                .flatMapIterable(rows -> rows)
                .flatMapSequential(row -> fetchContent(side, row), GETS_AT_ONCE)
                .collectList();
        var atOnce = list(partIds, BudgetLane.RECALL, true).carryingContent().ifStatus(400, oneByOne);
        return listsContent.get() ? upstreams.send(side, atOnce) : oneByOne;
    }

    /** The count is optional in a list. Where finished documents lack it, one more call asks for them all. */
    Mono<List<Row>> withMemoryCounts(PoolSide side, List<Row> rows) {
        AtomicBoolean countsMemories = upstreams.named(side.store()).countsMemories;
        List<String> uncounted = rows.stream()
                .filter(row -> row.part().progress() == StoredPart.Progress.DONE
                        && row.part().memoryCount() == UNKNOWN)
                .map(Row::upstreamId)
                .toList();
        if (uncounted.isEmpty() || !countsMemories.get()) {
            return Mono.just(rows);
        }
        Mono<List<Row>> noSuchRoute = Mono.just(rows).doOnNext(same -> countsMemories.set(false));
        String path = "/list/documents/memory-counts";
        var call = new UpstreamRequest<>("counts", BudgetLane.RECEIPT, POST, path, reply -> counted(rows, reply))
                .with(Json.object().set("ids", Json.MAPPER.valueToTree(uncounted)));
        return upstreams.send(side, call.ifStatus(400, noSuchRoute).ifStatus(404, noSuchRoute));
    }

    private static List<Row> counted(List<Row> rows, JsonNode reply) {
        var counts = new HashMap<String, Integer>();
        V5ReplyParser.items(reply, "counts")
                .forEach(count -> counts.merge(
                        V5ReplyParser.text(count, "id"),
                        count.required("memoryCount").intValue(),
                        Math::max));
        return rows.stream()
                .map(row -> {
                    int byPartId =
                            counts.getOrDefault(row.part().id(), row.part().memoryCount());
                    return row.with(null, counts.getOrDefault(row.upstreamId(), byPartId));
                })
                .toList();
    }

    private Mono<Row> fetchContent(PoolSide side, Row row) {
        String path = "/document/" + UpstreamRequest.segment(row.upstreamId());
        Function<JsonNode, Row> reader = reply -> row.with(
                V5ReplyParser.optionalText(reply.asObject(), "content"),
                row.part().memoryCount());
        var call = new UpstreamRequest<>("document", BudgetLane.RECALL, GET, path, reader);
        return upstreams.send(side, call.carryingContent().ifMissing(Mono.empty()));
    }

    private static UpstreamRequest<List<Row>> list(List<String> partIds, BudgetLane lane, boolean includeContent) {
        ObjectNode body = V5FilterWriter.body(MetadataFilter.any(partIds.stream()
                .map(id -> MetadataFilter.is(ProvenanceStamp.PART, id))
                .toList()));
        if (includeContent) {
            body.putObject("include").put("content", true);
        }
        String operation = lane == BudgetLane.RECEIPT ? "receipts" : "parts";
        String path = "/list/documents?limit=100&order=asc";
        return new UpstreamRequest<>(operation, lane, POST, path, reply -> rows(reply, partIds))
                .with(body)
                .ifMissing(Mono.just(List.of()));
    }

    /** One row for each part: the oldest, should an upload have arrived twice. */
    private static List<Row> rows(JsonNode reply, List<String> partIds) {
        var wanted = new HashSet<>(partIds);
        var rows = new ArrayList<Row>();
        for (JsonNode document : V5ReplyParser.items(reply, "documents").toList()) {
            String partId = V5ReplyParser.optionalText(document.path("metadata"), ProvenanceStamp.PART);
            if (partId != null && wanted.remove(partId)) {
                rows.add(new Row(V5ReplyParser.text(document, "id"), part(partId, document)));
            }
        }
        return rows;
    }

    static StoredPart part(String partId, JsonNode document) {
        JsonNode system = document.required("system");
        StoredPart.Progress progress = switch (V5ReplyParser.text(system, "status")) {
            case "failed" -> StoredPart.Progress.FAILED;
            case "done" ->
                "dreaming".equals(V5ReplyParser.optionalText(system, "dreamingStatus"))
                        ? StoredPart.Progress.INDEXED
                        : StoredPart.Progress.DONE;
            default -> StoredPart.Progress.PROCESSING;
        };
        return new StoredPart(
                partId,
                progress,
                V5ReplyParser.optionalText(document, "title"),
                requireNonNullElse(V5ReplyParser.optionalText(document, "type"), "text"),
                V5ReplyParser.optionalText(document, "summary"),
                V5ReplyParser.optionalText(document, "content"),
                system.path("memoryCount").intValue(UNKNOWN));
    }
}
