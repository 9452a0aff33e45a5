package dev.memgate.agent.v5;

import dev.memgate.agent.ReadFields;
import dev.memgate.agent.Reply;
import dev.memgate.agent.Request;
import dev.memgate.agent.Wire;
import dev.memgate.agent.WriteFields;
import dev.memgate.input.Fields;
import dev.memgate.input.Json;
import dev.memgate.memory.Listing;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Search;
import dev.memgate.pipeline.Catalogue;
import dev.memgate.pipeline.Passages;
import dev.memgate.pipeline.Recall;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The v5 routes that read. */
@Component
class V5Reads {

    static final int MAX_PAGE_SIZE = 100;

    private static final double DEFAULT_THRESHOLD = 0.3;
    private static final Map<String, Search.Mode> MODES =
            Map.of("memories", Search.Mode.MEMORIES, "hybrid", Search.Mode.HYBRID, "chunks", Search.Mode.CHUNKS);
    private static final Map<String, Search.Rerank> RERANKS =
            Map.of("none", Search.Rerank.NONE, "order", Search.Rerank.ORDER, "aggregate", Search.Rerank.AGGREGATE);

    private final Recall recall;
    private final Catalogue catalogue;
    private final Passages passages;

    V5Reads(Recall recall, Catalogue catalogue, Passages passages) {
        this.recall = recall;
        this.catalogue = catalogue;
        this.passages = passages;
    }

    Mono<Reply> search(Request request) {
        Fields body = request.json()
                .only("query", "filter", "searchMode", "limit", "include", "threshold", "rerank", "rewriteQuery");
        Fields include = body.object("include").only("documents", "related", "forgotten");
        boolean withDocument = include.flag("documents", false);
        var search = new Search(
                WriteFields.content(body, "query"),
                body.choice("searchMode", MODES, Search.Mode.HYBRID),
                body.integer("limit", 1, ReadFields.MAX_HITS, ReadFields.DEFAULT_LIMIT),
                body.fraction("threshold", DEFAULT_THRESHOLD),
                V5Filters.of(body),
                body.choice("rerank", RERANKS, Search.Rerank.NONE),
                body.flag("rewriteQuery", false),
                include.flag("related", false),
                include.flag("forgotten", false),
                withDocument);
        return recall.search(request.call(), tags(request), search)
                .map(hits -> Reply.ok(Json.object()
                        .set("results", Wire.array(hits, hit -> V5Wire.hit(hit, withDocument, search.includeRelated())))
                        .put("searchTime", request.elapsedMillis())));
    }

    Mono<Reply> profile(Request request) {
        Fields body = request.json().only("filter", "buckets");
        return recall.profile(request.call(), request.path("namespace"), V5Filters.of(body), ReadFields.buckets(body))
                .map(profile -> Reply.ok(V5Wire.profile(profile)));
    }

    Mono<Reply> document(Request request) {
        Set<String> include = included(request, "chunks", "memories");
        String tag = request.path("namespace");
        String id = request.path("id");
        Function<Passage.Kind, Mono<List<Passage>>> made =
                kind -> include.contains(kind == Passage.Kind.CHUNK ? "chunks" : "memories")
                        ? passages.ofDocument(request.call(), tag, id, kind)
                        : Mono.just(List.of());
        return Mono.zip(
                        catalogue.get(request.call(), tag, id),
                        made.apply(Passage.Kind.CHUNK),
                        made.apply(Passage.Kind.MEMORY))
                .map(found -> {
                    ObjectNode reply = Wire.withReceipts(V5Wire.document(found.getT1(), true), found.getT1());
                    if (include.contains("chunks")) {
                        ArrayNode chunks = reply.putArray("chunks");
                        found.getT2().forEach(chunk -> chunks.add(V5Wire.chunk(chunk, chunks.size())));
                    }
                    if (include.contains("memories")) {
                        reply.set("memories", Wire.array(found.getT3(), V5Wire::memory));
                    }
                    return Reply.ok(reply);
                });
    }

    Mono<Reply> memory(Request request) {
        Set<String> include = included(request, "related", "documents");
        return passages.memory(
                        request.call(), request.path("namespace"), request.path("id"), include.contains("related"))
                .map(memory -> Reply.ok(V5Wire.including(
                        V5Wire.memory(memory), memory, include.contains("documents"), include.contains("related"))));
    }

    Mono<Reply> documents(Request request) {
        Fields body = request.json();
        Listing listing = listing(request, body);
        boolean withContent = body.object("include").flag("content", false);
        return catalogue
                .list(request.call(), tags(request), listing, withContent)
                .map(page -> page(
                        "documents",
                        page,
                        listing,
                        document -> V5Wire.document(document, withContent).putNull("url")));
    }

    Mono<Reply> chunks(Request request) {
        Listing listing = listing(request, request.json());
        return passages.list(request.call(), tags(request), Passage.Kind.CHUNK, listing)
                .map(page -> page(
                        "chunks",
                        page,
                        listing,
                        chunk -> V5Wire.chunk(chunk, chunk.position())
                                .put(
                                        "documentId",
                                        chunk.source() == null
                                                ? chunk.id()
                                                : chunk.source().id())));
    }

    Mono<Reply> memories(Request request) {
        Listing listing = listing(request, request.json());
        return passages.list(request.call(), tags(request), Passage.Kind.MEMORY, listing)
                .map(page -> page("memories", page, listing, V5Wire::memory));
    }

    private static List<String> tags(Request request) {
        return List.of(request.path("namespace"));
    }

    private static Listing listing(Request request, Fields body) {
        Fields include = body.only("filter", "include").object("include").only("content", "memoryCount", "forgotten");
        Fields paging = request.query().only("page", "limit", "sort", "order");
        return ReadFields.listing(paging, V5Filters.of(body), MAX_PAGE_SIZE, include.flag("forgotten", false));
    }

    private static Set<String> included(Request request, String... known) {
        String given = request.query().optionalText("include", 100);
        Set<String> names = given == null
                ? Set.of()
                : Arrays.stream(given.split(",")).map(String::strip).collect(Collectors.toSet());
        if (!List.of(known).containsAll(names)) {
            throw Problem.invalid("include", "may name " + String.join(" and ", known));
        }
        return names;
    }

    /** Every list's reply has all three keys. */
    private static <T> Reply page(String key, Page<T> page, Listing listing, Function<T, ObjectNode> writer) {
        ObjectNode reply = Json.object();
        List.of("documents", "chunks", "memories").forEach(reply::putArray);
        return Reply.ok(reply.set(key, Wire.array(page.items(), writer))
                .set("pagination", V5Wire.pagination(listing, page.total())));
    }
}
