package dev.memgate.store.supermemory;

import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;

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
        var call = new UpstreamRequest<>("namespaces", BudgetLane.WRITE, GET, path, SupermemoryNamespaces::summaries);
        return Mono.deferContextual(bill -> upstreams.named(upstream).send(ORGANISATION, null, call, bill));
    }

    @Override
    public Mono<Page<Held>> documents(Place place, int page, int size) {
        return send(place, listing(place, oldestFirst(page, size), Json.object()));
    }

    @Override
    public Mono<Page<Held>> documentsWithContent(Place place, int page, int size) {
        Mono<Page<Held>> bare = documents(place, page, size);
        ObjectNode body = Json.object().set("include", Json.object().put("content", true));
        var call =
                listing(place, oldestFirst(page, size), body).carryingContent().ifStatus(400, bare);
        return send(place, call)
                .onErrorResume(
                        Problem.class,
                        problem -> problem.error() == CallError.UPSTREAM_REPLY_TOO_LARGE ? bare : Mono.error(problem));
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
        String key = V5ReplyParser.listOf(kind);
        Function<JsonNode, List<Passage>> reader = reply -> V5ReplyParser.items(reply, key)
                .map(row -> V5ReplyParser.listed(row, kind))
                .toList();
        return get(place, documentId, "?include=" + key, reader).defaultIfEmpty(List.of());
    }

    private static Page<Summary> summaries(JsonNode reply) {
        return V5ReplyParser.page(
                reply,
                "namespaces",
                row -> new Summary(
                        V5ReplyParser.text(row, "namespace"),
                        row.path("documentCount").asLong(0),
                        row.path("memoryCount").asLong(0),
                        V5ReplyParser.row(row).updated()));
    }

    private static String oldestFirst(int page, int size) {
        return "page=" + (page + 1L) + "&limit=" + size + "&sort=createdAt&order=asc";
    }

    private <T> Mono<T> get(Place place, String id, String query, Function<JsonNode, T> reader) {
        String path = "/document/" + UpstreamRequest.segment(id) + query;
        var call = new UpstreamRequest<>("document", place.lane(), GET, path, reader);
        return send(place, call.carryingContent().ifMissing(Mono.empty()));
    }

    private <T> Mono<T> send(Place place, UpstreamRequest<T> call) {
        return Mono.deferContextual(
                bill -> upstreams.named(place.upstream()).send(place.teamId(), place.namespace(), call, bill));
    }

    private static UpstreamRequest<Page<Held>> listing(Place place, String query, JsonNode body) {
        Function<JsonNode, Page<Held>> reader =
                reply -> V5ReplyParser.page(reply, "documents", SupermemoryNamespaces::held);
        return new UpstreamRequest<>("documents", place.lane(), POST, "/list/documents?" + query, reader)
                .with(body)
                .ifMissing(Mono.just(new Page<>(List.of(), 0)));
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
                V5ReplyParser.row(row).metadata(),
                Instant.parse(V5ReplyParser.text(system, "createdAt")),
                Instant.parse(V5ReplyParser.text(system, "updatedAt")));
    }
}
