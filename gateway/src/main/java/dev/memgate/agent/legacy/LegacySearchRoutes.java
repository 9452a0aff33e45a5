package dev.memgate.agent.legacy;

import static dev.memgate.agent.SharedReplyShapes.PROFILE_SECTIONS;
import static dev.memgate.agent.SharedReplyShapes.each;

import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Content;
import dev.memgate.agent.WriteFields;
import dev.memgate.agent.legacy.LegacySearchShapes.Briefing;
import dev.memgate.agent.legacy.LegacySearchShapes.Results;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.MetadataFilter;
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
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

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
                        each(hits, hit -> LegacySearchShapes.hit(hit, withDocuments, search.includeRelated())))));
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
        return hits.flatMap(found -> grouped(request, found, withSummary, withContent))
                .map(results -> AgentReply.ok(results(request, results)));
    }

    private Mono<List<LegacySearchShapes.DocumentHits>> grouped(
            AgentRequest request, List<SearchHit> hits, boolean withSummary, boolean withContent) {
        Map<String, List<SearchHit>> groups = hits.stream()
                .collect(Collectors.groupingBy(
                        hit -> LegacySearchShapes.source(hit).id(), LinkedHashMap::new, Collectors.toList()));
        Mono<Map<String, String>> texts = withContent && !groups.isEmpty()
                ? catalogue.texts(request.call(), List.copyOf(groups.keySet()))
                : Mono.just(Map.of());
        return texts.map(byId -> each(groups.entrySet(), group -> {
            Content text = withContent ? new Content(byId.get(group.getKey())) : null;
            return LegacySearchShapes.group(group.getValue(), withSummary, text);
        }));
    }

    Mono<AgentReply> profile(AgentRequest request) {
        JsonFields body = request.json();
        String tag = ContainerTags.one(body);
        MetadataFilter filter = LegacyFilterParser.of(body);
        List<String> buckets = ReadFields.buckets(body);
        List<String> sections =
                body.has("include") ? body.texts("include", PROFILE_SECTIONS.size(), 16) : PROFILE_SECTIONS;
        if (!PROFILE_SECTIONS.containsAll(sections)) {
            throw Problem.invalid("include", "may name static, dynamic and buckets");
        }
        String query = body.optionalText("q", Integer.MAX_VALUE);
        if (query == null) {
            return recall.profile(request.call(), tag, filter, buckets)
                    .map(profile -> briefing(profile, sections, null));
        }
        double threshold = body.fraction("threshold", MEMORY_THRESHOLD);
        var search =
                SearchRequest.plain(query, SearchRequest.Mode.MEMORIES, ReadFields.DEFAULT_LIMIT, threshold, filter);
        return recall.briefing(request.call(), tag, buckets, search).map(found -> {
            var hits = each(found.hits(), hit -> LegacySearchShapes.hit(hit, false, false));
            return briefing(found.profile(), sections, results(request, hits));
        });
    }

    private static int limit(JsonFields body) {
        return body.integer("limit", 1, ReadFields.MAX_HITS, ReadFields.DEFAULT_LIMIT);
    }

    private static SearchRequest.Rerank rerank(JsonFields body) {
        return body.flag("rerank", false) ? SearchRequest.Rerank.ORDER : SearchRequest.Rerank.NONE;
    }

    private static Results results(AgentRequest request, List<?> results) {
        return new Results(results, results.size(), request.elapsedMillis());
    }

    private static AgentReply briefing(Profile profile, List<String> sections, @Nullable Results results) {
        return AgentReply.ok(new Briefing(SharedReplyShapes.profile(profile, sections, Profile.Fact::text), results));
    }
}
