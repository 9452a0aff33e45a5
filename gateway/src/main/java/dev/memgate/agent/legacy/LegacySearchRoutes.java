package dev.memgate.agent.legacy;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.WriteFields;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.recall.DocumentCatalogue;
import dev.memgate.recall.Recall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The legacy search and profile routes, with the defaults that they had. */
@Component
@RequiredArgsConstructor
class LegacySearchRoutes {

    private static final double MEMORY_THRESHOLD = 0.6;
    private static final int MAX_FULL_DOCUMENTS = 20;
    private static final Map<String, SearchRequest.Mode> MODES = Map.of(
            "memories",
            SearchRequest.Mode.MEMORIES,
            "hybrid",
            SearchRequest.Mode.HYBRID,
            "documents",
            SearchRequest.Mode.CHUNKS);
    private static final List<String> SECTIONS = List.of("static", "dynamic", "buckets");

    private final Recall recall;
    private final DocumentCatalogue catalogue;

    Mono<AgentReply> memories(AgentRequest request) {
        JsonFields body = request.json();
        JsonFields include = body.object("include");
        boolean withDocuments = include.flag("documents", false) || include.flag("summaries", false);
        var search = new SearchRequest(
                WriteFields.content(body, "q"),
                body.choice("searchMode", MODES, SearchRequest.Mode.MEMORIES),
                limit(body),
                body.fraction("threshold", MEMORY_THRESHOLD),
                LegacyFilterParser.of(body),
                body.flag("aggregate", false) ? SearchRequest.Rerank.AGGREGATE : rerank(body),
                body.flag("rewriteQuery", false),
                include.flag("relatedMemories", false),
                include.flag("forgottenMemories", false),
                withDocuments);
        return recall.search(request.call(), ContainerTags.forReading(body), search)
                .map(hits -> AgentReply.ok(results(
                        request,
                        SharedReplyShapes.array(hits, hit -> hit(hit, withDocuments, search.includeRelated())))));
    }

    Mono<AgentReply> documents(AgentRequest request) {
        JsonFields body = request.json();
        var search = new SearchRequest(
                WriteFields.content(body, "q"),
                SearchRequest.Mode.CHUNKS,
                limit(body),
                body.fraction("chunkThreshold", 0),
                LegacyFilterParser.of(body),
                rerank(body),
                body.flag("rewriteQuery", false),
                false,
                false,
                true);
        String within = body.optionalText("docId", WriteFields.MAX_ID_LENGTH);
        boolean withSummary = body.flag("includeSummary", false);
        boolean withContent = body.flag("includeFullDocs", false);
        if (withContent && search.limit() > MAX_FULL_DOCUMENTS) {
            throw Problem.invalid("limit", "must be at most " + MAX_FULL_DOCUMENTS + " with includeFullDocs");
        }
        Mono<List<SearchHit>> hits = within == null
                ? recall.search(request.call(), ContainerTags.forReading(body), search)
                : recall.searchWithin(request.call(), within, search);
        return hits.flatMap(found -> {
            Map<String, List<SearchHit>> groups = found.stream()
                    .collect(Collectors.groupingBy(
                            LegacySearchRoutes::documentId, LinkedHashMap::new, Collectors.toList()));
            Mono<Map<String, String>> texts = withContent && !groups.isEmpty()
                    ? catalogue.texts(request.call(), List.copyOf(groups.keySet()))
                    : Mono.just(Map.of());
            return texts.map(byId ->
                    AgentReply.ok(results(request, SharedReplyShapes.array(List.copyOf(groups.entrySet()), group -> {
                        ObjectNode result = group(group.getValue(), withSummary);
                        return withContent ? result.put("content", byId.get(group.getKey())) : result;
                    }))));
        });
    }

    Mono<AgentReply> profile(AgentRequest request) {
        JsonFields body = request.json();
        String tag = ContainerTags.one(body);
        MetadataFilter filter = LegacyFilterParser.of(body);
        List<String> buckets = ReadFields.buckets(body);
        List<String> sections = body.has("include") ? body.texts("include", SECTIONS.size(), 16) : SECTIONS;
        if (!SECTIONS.containsAll(sections)) {
            throw Problem.invalid("include", "may name static, dynamic and buckets");
        }
        String query = body.optionalText("q", Integer.MAX_VALUE);
        if (query == null) {
            return recall.profile(request.call(), tag, filter, buckets)
                    .map(profile -> AgentReply.ok(profile(profile, sections)));
        }
        var search = SearchRequest.plain(
                query,
                SearchRequest.Mode.MEMORIES,
                ReadFields.DEFAULT_LIMIT,
                body.fraction("threshold", MEMORY_THRESHOLD),
                filter);
        return recall.briefing(request.call(), tag, buckets, search)
                .map(briefing -> AgentReply.ok(profile(briefing.profile(), sections)
                        .set(
                                "searchResults",
                                results(
                                        request,
                                        SharedReplyShapes.array(briefing.hits(), hit -> hit(hit, false, false))))));
    }

    private static int limit(JsonFields body) {
        return body.integer("limit", 1, ReadFields.MAX_HITS, ReadFields.DEFAULT_LIMIT);
    }

    private static SearchRequest.Rerank rerank(JsonFields body) {
        return body.flag("rerank", false) ? SearchRequest.Rerank.ORDER : SearchRequest.Rerank.NONE;
    }

    private static ObjectNode results(AgentRequest request, ArrayNode results) {
        return Json.object()
                .set("results", results)
                .put("total", results.size())
                .put("timing", request.elapsedMillis());
    }

    private static ObjectNode profile(Profile profile, List<String> sections) {
        ObjectNode reply = Json.object();
        ObjectNode all = reply.putObject("profile")
                .set("static", texts(profile.lasting()))
                .set("dynamic", texts(profile.recent()));
        ObjectNode buckets = all.putObject("buckets");
        profile.buckets().forEach((name, facts) -> buckets.set(name, texts(facts)));
        all.retain(sections);
        return reply;
    }

    private static ArrayNode texts(List<Profile.Fact> facts) {
        return SharedReplyShapes.array(facts, fact -> Json.object().stringNode(fact.text()));
    }

    private static ObjectNode hit(SearchHit hit, boolean withDocuments, boolean withRelated) {
        Passage passage = hit.passage();
        ObjectNode node = SharedReplyShapes.hit(hit).put("updatedAt", SharedReplyShapes.time(passage.updatedAt()));
        Passage.Source source = passage.source();
        if (withDocuments && source != null) {
            ObjectNode document = SharedReplyShapes.times(
                            node.putArray("documents").addObject(), source.createdAt(), source.updatedAt())
                    .put("id", source.id())
                    .put("type", source.type())
                    .put("summary", source.summary())
                    .set("metadata", Json.tree(source.metadata()));
            if (source.title() != null) {
                document.put("title", source.title());
            }
        }
        if (withRelated) {
            node.putObject("context")
                    .set(
                            "parents",
                            SharedReplyShapes.related(passage, Passage.Kinship.PARENT, LegacySearchRoutes::relative))
                    .set(
                            "children",
                            SharedReplyShapes.related(passage, Passage.Kinship.CHILD, LegacySearchRoutes::relative))
                    .set(
                            "related",
                            SharedReplyShapes.related(passage, Passage.Kinship.SIBLING, LegacySearchRoutes::relative));
        }
        return node;
    }

    private static ObjectNode relative(Passage.Related related) {
        Passage memory = related.memory();
        return Json.object()
                .put("relation", related.relation())
                .put("version", memory.traits().version())
                .put("memory", memory.text())
                .put("updatedAt", SharedReplyShapes.time(memory.updatedAt()))
                .set("metadata", Json.tree(memory.metadata()));
    }

    /** A hit that names no document stands for itself. */
    private static String documentId(SearchHit hit) {
        Passage.Source source = hit.passage().source();
        return source == null ? hit.passage().id() : source.id();
    }

    private static ObjectNode group(List<SearchHit> hits, boolean withSummary) {
        SearchHit best = hits.get(0);
        Passage passage = best.passage();
        Passage.Source source = requireNonNullElse(
                passage.source(),
                new Passage.Source(
                        passage.id(),
                        null,
                        "text",
                        null,
                        passage.metadata(),
                        passage.createdAt(),
                        passage.updatedAt()));
        ObjectNode node = SharedReplyShapes.times(
                        Json.object().put("documentId", source.id()), source.createdAt(), source.updatedAt())
                .put("score", best.score())
                .put("title", source.title())
                .put("type", source.type())
                .set("metadata", Json.tree(source.metadata()));
        ArrayNode chunks = node.putArray("chunks");
        hits.forEach(hit -> chunks.add(Json.object()
                .put("content", hit.passage().text())
                .put("score", hit.score())
                .put("isRelevant", true)
                .put("position", chunks.size())));
        return withSummary ? node.put("summary", source.summary()) : node;
    }
}
