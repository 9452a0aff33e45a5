package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNull;

import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonTokens;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/**
 * Reads v5's replies into the model, repairing all text. A missing list or id throws, so that a reply from something other
 * than Supermemory never reads as "no memories". The replies that hooks wait for are read as tokens, and the rest as trees.
 */
final class V5ReplyParser {

    private static final Comparator<SearchHit> BEST_FIRST =
            Comparator.comparingDouble(SearchHit::score).reversed();

    private V5ReplyParser() {}

    static List<SearchHit> hits(JsonParser reply, boolean describeSources) {
        List<SearchHit> hits = JsonTokens.field(
                reply,
                "results",
                list -> JsonTokens.items(
                        list, row -> V5Row.read(row, describeSources).toHit()));
        hits.sort(BEST_FIRST);
        return List.copyOf(hits);
    }

    static Profile profile(JsonParser reply) {
        return JsonTokens.field(reply, "profile", profile -> {
            Map<String, List<Profile.Fact>> sections = new HashMap<>();
            Map<String, List<Profile.Fact>> buckets = new LinkedHashMap<>();
            JsonTokens.eachField(profile, name -> {
                if (name.equals("buckets")) {
                    JsonTokens.eachField(profile, bucket -> buckets.put(InputText.repair(bucket), facts(profile)));
                } else if (name.equals("static") || name.equals("dynamic")) {
                    sections.put(name, facts(profile));
                }
            });
            return new Profile(
                    requireNonNull(sections.get("static")),
                    requireNonNull(sections.get("dynamic")),
                    Collections.unmodifiableMap(buckets));
        });
    }

    static List<Profile.Fact> facts(JsonParser list) {
        return List.copyOf(JsonTokens.items(list, row -> V5Row.read(row, false).toFact()));
    }

    static V5Row row(JsonNode row) {
        try (JsonParser tokens = Json.MAPPER.treeAsTokens(row)) {
            tokens.nextToken();
            return V5Row.read(tokens, true);
        }
    }

    static Passage listed(JsonNode row, Passage.Kind kind) {
        return kind == Passage.Kind.MEMORY ? row(row).toMemory() : row(row).toListedChunk();
    }

    static Page<Passage> page(JsonNode reply, Passage.Kind kind) {
        return page(reply, listOf(kind), row -> listed(row, kind));
    }

    static <T> Page<T> page(JsonNode reply, String key, Function<JsonNode, T> item) {
        long total = reply.required("pagination").required("totalItems").asLong();
        return new Page<>(items(reply, key).map(item).toList(), total);
    }

    /** What v5 calls a list of this kind, in a path and in a reply. */
    static String listOf(Passage.Kind kind) {
        return kind == Passage.Kind.MEMORY ? "memories" : "chunks";
    }

    static Stream<JsonNode> items(JsonNode parent, String key) {
        return parent.required(key).asArray().valueStream();
    }

    static String text(JsonNode parent, String key) {
        return requireNonNull(optionalText(parent, key));
    }

    static @Nullable String optionalText(JsonNode parent, String key) {
        JsonNode value = parent.path(key);
        return value.isString() ? InputText.repair(value.stringValue()) : null;
    }
}
