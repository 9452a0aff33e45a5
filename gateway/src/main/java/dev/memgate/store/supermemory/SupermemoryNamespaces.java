package dev.memgate.store.supermemory;

import dev.memgate.input.Json;
import dev.memgate.limit.BudgetLane;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.store.UpstreamNamespaces;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads Supermemory's namespaces by their own names, and their documents by their own ids. */
@Component
@RequiredArgsConstructor
final class SupermemoryNamespaces implements UpstreamNamespaces {

    /** Pays for the list of namespaces, which belongs to no team. */
    private static final UUID ORGANISATION = new UUID(0, 0);

    private final Upstreams upstreams;

    @Override
    public Mono<Page<Summary>> list(String upstream, String text, int page) {
        String path = "/namespaces?page=" + (page + 1L) + "&limit=" + MAX_PAGE
                + (text.isEmpty() ? "" : "&q=" + UpstreamRequest.segment(text));
        var call = new UpstreamRequest<>(
                "namespaces",
                BudgetLane.WRITE,
                HttpMethod.GET,
                path,
                reply -> page(
                        reply,
                        "namespaces",
                        row -> new Summary(
                                V5ReplyParser.text(row, "namespace"),
                                row.path("documentCount").asLong(0),
                                row.path("memoryCount").asLong(0),
                                V5ReplyParser.time(row, "updatedAt", "createdAt"))));
        return Mono.defer(() -> upstreams.named(upstream).send(ORGANISATION, null, call));
    }

    @Override
    public Mono<Page<Held>> documents(Place place, int page, int size) {
        return send(place, listing(place, oldestFirst(page, size), Json.object()));
    }

    @Override
    public Mono<Page<Held>> documentsWithContent(Place place, int page, int size) {
        Mono<Page<Held>> bare = documents(place, page, size);
        ObjectNode body = Json.object().set("include", Json.object().put("content", true));
        return send(
                        place,
                        listing(place, oldestFirst(page, size), body)
                                .carryingContent()
                                .ifStatus(400, bare))
                .onErrorResume(
                        failure -> failure instanceof Problem problem
                                && problem.error() == CallError.UPSTREAM_REPLY_TOO_LARGE,
                        failure -> bare);
    }

    @Override
    public Mono<Page<Held>> lastChanged(Place place, int size) {
        return send(place, listing(place, "limit=" + size + "&sort=updatedAt&order=desc", Json.object()));
    }

    @Override
    public Mono<Held> document(Place place, String id) {
        return get(place, id, "", SupermemoryNamespaces::held);
    }

    @Override
    public Mono<List<Passage>> passages(Place place, String documentId, Passage.Kind kind) {
        String key = kind == Passage.Kind.MEMORY ? "memories" : "chunks";
        return get(
                        place,
                        documentId,
                        "?include=" + key,
                        reply -> V5ReplyParser.items(reply, key)
                                .map(row -> kind == Passage.Kind.MEMORY
                                        ? V5ReplyParser.memory(row)
                                        : V5ReplyParser.listedChunk(row))
                                .toList())
                .defaultIfEmpty(List.of());
    }

    private static String oldestFirst(int page, int size) {
        return "page=" + (page + 1L) + "&limit=" + size + "&sort=createdAt&order=asc";
    }

    private <T> Mono<T> get(Place place, String id, String query, Function<JsonNode, T> reader) {
        return send(
                place,
                new UpstreamRequest<>(
                                "document",
                                place.lane(),
                                HttpMethod.GET,
                                "/document/" + UpstreamRequest.segment(id) + query,
                                reader)
                        .carryingContent()
                        .ifMissing(Mono.empty()));
    }

    private <T> Mono<T> send(Place place, UpstreamRequest<T> call) {
        return Mono.defer(() -> upstreams.named(place.upstream()).send(place.teamId(), place.namespace(), call));
    }

    private static UpstreamRequest<Page<Held>> listing(Place place, String query, JsonNode body) {
        return new UpstreamRequest<>(
                        "documents",
                        place.lane(),
                        HttpMethod.POST,
                        "/list/documents?" + query,
                        reply -> page(reply, "documents", SupermemoryNamespaces::held))
                .with(body)
                .ifMissing(Mono.just(new Page<>(List.of(), 0)));
    }

    private static <T> Page<T> page(JsonNode reply, String key, Function<JsonNode, T> item) {
        return new Page<>(
                V5ReplyParser.items(reply, key).map(item).toList(),
                reply.required("pagination").required("totalItems").asLong());
    }

    /** Whether a document may be shared rests on its metadata and times, so a row that lacks either is unreadable. */
    private static Held held(JsonNode row) {
        JsonNode system = row.required("system");
        JsonNode metadata = row.required("metadata");
        if (!metadata.isObject() && !metadata.isNull()) {
            throw new IllegalArgumentException("metadata");
        }
        return new Held(
                StampedDocuments.part(V5ReplyParser.text(row, "id"), row),
                V5ReplyParser.metadata(row),
                Instant.parse(V5ReplyParser.text(system, "createdAt")),
                Instant.parse(V5ReplyParser.text(system, "updatedAt")));
    }
}
