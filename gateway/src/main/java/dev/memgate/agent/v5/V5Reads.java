package dev.memgate.agent.v5;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.memgate.agent.SharedReplyShapes.each;
import static dev.memgate.agent.SharedReplyShapes.numbered;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Account;
import dev.memgate.agent.SharedReplyShapes.Content;
import dev.memgate.agent.WriteFields;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SearchRequest;
import dev.memgate.recall.DocumentCatalogue;
import dev.memgate.recall.PassageLists;
import dev.memgate.recall.Recall;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The v5 routes that read. */
@Component
@RequiredArgsConstructor
class V5Reads {

    static final int MAX_PAGE_SIZE = 100;

    private static final double DEFAULT_THRESHOLD = 0.3;

    private record Results(List<V5ReplyShapes.V5Hit> results, long searchTime) {}

    @JsonInclude(NON_NULL)
    private record WholeDocument(
            @JsonUnwrapped V5ReplyShapes.V5Document document,
            @JsonUnwrapped Content text,
            Account memgate,
            @Nullable List<?> chunks,
            @Nullable List<?> memories) {}

    private record ListedDocument(
            @JsonUnwrapped V5ReplyShapes.V5Document document,
            @JsonUnwrapped @Nullable Content text,
            @Nullable String url) {}

    /** Every list's reply has all three keys. */
    private record Listed(List<?> documents, List<?> chunks, List<?> memories, V5ReplyShapes.V5Pagination pagination) {}

    private final Recall recall;
    private final DocumentCatalogue catalogue;
    private final PassageLists passages;

    Mono<AgentReply> search(AgentRequest request) {
        JsonFields body = request.json()
                .only("query", "filter", "searchMode", "limit", "include", "threshold", "rerank", "rewriteQuery");
        JsonFields include = body.object("include").only("documents", "related", "forgotten");
        boolean withDocument = include.flag("documents", false);
        var search = new SearchRequest(
                WriteFields.content(body, "query"),
                body.choice("searchMode", SearchRequest.Mode.HYBRID),
                body.integer("limit", 1, ReadFields.MAX_HITS, ReadFields.DEFAULT_LIMIT),
                body.fraction("threshold", DEFAULT_THRESHOLD),
                V5FilterParser.of(body),
                body.choice("rerank", SearchRequest.Rerank.NONE),
                body.flag("rewriteQuery", false),
                include.flag("related", false),
                include.flag("forgotten", false),
                withDocument);
        return recall.search(request.call(), tags(request), search)
                .map(hits -> AgentReply.ok(new Results(
                        each(hits, hit -> V5ReplyShapes.hit(hit, withDocument, search.includeRelated())),
                        request.elapsedMillis())));
    }

    Mono<AgentReply> profile(AgentRequest request) {
        JsonFields body = request.json().only("filter", "buckets");
        return recall.profile(
                        request.call(), request.path("namespace"), V5FilterParser.of(body), ReadFields.buckets(body))
                .map(profile -> AgentReply.ok(Map.of("profile", V5ReplyShapes.profile(profile))));
    }

    Mono<AgentReply> document(AgentRequest request) {
        Set<String> include = included(request, "chunks", "memories");
        String tag = request.path("namespace");
        String id = request.path("id");
        Function<Passage.Kind, Mono<List<Passage>>> made =
                kind -> include.contains(kind == Passage.Kind.CHUNK ? "chunks" : "memories")
                        ? passages.ofDocument(request.call(), tag, id, kind)
                        : Mono.just(List.of());
        var chunks =
                made.apply(Passage.Kind.CHUNK).map(all -> numbered(all, (one, i) -> V5ReplyShapes.chunk(one, i, null)));
        var memories = made.apply(Passage.Kind.MEMORY).map(all -> each(all, V5ReplyShapes::memory));
        return Mono.zip(catalogue.get(request.call(), tag, id), chunks, memories)
                .map(found -> AgentReply.ok(new WholeDocument(
                        V5ReplyShapes.document(found.getT1()),
                        new Content(found.getT1().content()),
                        SharedReplyShapes.account(found.getT1()),
                        include.contains("chunks") ? found.getT2() : null,
                        include.contains("memories") ? found.getT3() : null)));
    }

    Mono<AgentReply> memory(AgentRequest request) {
        Set<String> include = included(request, "related", "documents");
        return passages.memory(
                        request.call(), request.path("namespace"), request.path("id"), include.contains("related"))
                .map(memory -> AgentReply.ok(
                        V5ReplyShapes.memory(memory, include.contains("documents"), include.contains("related"))));
    }

    Mono<AgentReply> documents(AgentRequest request) {
        JsonFields body = request.json();
        ListRequest listing = listing(request, body);
        boolean withContent = body.object("include").flag("content", false);
        Function<Document, ?> shape = one ->
                new ListedDocument(V5ReplyShapes.document(one), withContent ? new Content(one.content()) : null, null);
        return catalogue
                .list(request.call(), tags(request), listing, withContent)
                .map(page -> page("documents", page, listing, shape));
    }

    Mono<AgentReply> chunks(AgentRequest request) {
        ListRequest listing = listing(request, request.json());
        Function<Passage, ?> shape = one -> V5ReplyShapes.chunk(
                one,
                one.position(),
                one.source() == null ? one.id() : one.source().id());
        return passages.list(request.call(), tags(request), Passage.Kind.CHUNK, listing)
                .map(page -> page("chunks", page, listing, shape));
    }

    Mono<AgentReply> memories(AgentRequest request) {
        ListRequest listing = listing(request, request.json());
        return passages.list(request.call(), tags(request), Passage.Kind.MEMORY, listing)
                .map(page -> page("memories", page, listing, V5ReplyShapes::memory));
    }

    private static List<String> tags(AgentRequest request) {
        return List.of(request.path("namespace"));
    }

    private static ListRequest listing(AgentRequest request, JsonFields body) {
        JsonFields include =
                body.only("filter", "include").object("include").only("content", "memoryCount", "forgotten");
        JsonFields paging = request.query().only("page", "limit", "sort", "order");
        return ReadFields.listing(paging, V5FilterParser.of(body), MAX_PAGE_SIZE, include.flag("forgotten", false));
    }

    private static Set<String> included(AgentRequest request, String... known) {
        String given = request.query().optionalText("include", 100);
        Set<String> names = given == null
                ? Set.of()
                : Arrays.stream(given.split(",")).map(String::strip).collect(Collectors.toSet());
        if (!List.of(known).containsAll(names)) {
            throw Problem.invalid("include", "may name " + String.join(" and ", known));
        }
        return names;
    }

    private static <T> AgentReply page(String key, Page<T> page, ListRequest listing, Function<T, ?> shape) {
        Function<String, List<?>> under = name -> name.equals(key) ? each(page.items(), shape) : List.of();
        var pagination = V5ReplyShapes.pagination(listing, page.total());
        return AgentReply.ok(
                new Listed(under.apply("documents"), under.apply("chunks"), under.apply("memories"), pagination));
    }
}
