package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.InputText;
import dev.memgate.input.JsTimes;
import dev.memgate.input.Json;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads v5's replies into the model, repairing all text. Details that are absent get a default. A missing list or id
 * throws, so that a reply from something other than Supermemory never reads as "no memories".
 */
final class V5ReplyParser {

    private static final Map<String, Passage.Kinship> KIN = new TreeMap<>(Map.of(
            "parents", Passage.Kinship.PARENT, "children", Passage.Kinship.CHILD, "siblings", Passage.Kinship.SIBLING));

    private V5ReplyParser() {}

    static List<SearchHit> hits(JsonNode reply) {
        return items(reply, "results")
                .map(row -> new SearchHit(
                        row.path("memory").isString()
                                ? memory(row)
                                : passage(row, Passage.Kind.CHUNK, text(row, "chunk"), source(row)),
                        Math.max(0, Math.min(1, row.required("similarity").doubleValue()))))
                .sorted(Comparator.comparingDouble(SearchHit::score).reversed())
                .toList();
    }

    static Passage memory(JsonNode row) {
        return passage(row, Passage.Kind.MEMORY, text(row, "memory"), source(row));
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

    static Profile profile(JsonNode reply) {
        JsonNode profile = reply.required("profile");
        var buckets = new LinkedHashMap<String, List<Profile.Fact>>();
        for (String name : profile.path("buckets").propertyNames()) {
            buckets.put(InputText.repair(name), facts(profile.path("buckets"), name));
        }
        return new Profile(facts(profile, "static"), facts(profile, "dynamic"), Collections.unmodifiableMap(buckets));
    }

    static List<Profile.Fact> facts(JsonNode parent, String key) {
        return items(parent, key)
                .map(row -> new Profile.Fact(text(row, "id"), text(row, "memory"), null))
                .toList();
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

    /** A listed chunk names its document and says nothing else about it. */
    static Passage listed(JsonNode row, Passage.Kind kind) {
        if (kind == Passage.Kind.MEMORY) {
            return memory(row);
        }
        String id = optionalText(row, "documentId");
        Instant createdAt = time(row, "createdAt", "updatedAt");
        var source =
                id == null ? null : new Passage.Source(id, null, "text", null, metadata(row), createdAt, createdAt);
        return passage(row, Passage.Kind.CHUNK, text(row, "content"), source);
    }

    private static Passage passage(JsonNode row, Passage.Kind kind, String text, Passage.@Nullable Source source) {
        var traits = new Passage.Traits(
                row.path("isStatic").booleanValue(false),
                row.path("isInference").booleanValue(false),
                row.path("isLatest").booleanValue(true),
                row.path("isForgotten").booleanValue(false),
                row.path("version").intValue(1));
        int position = row.path("position").intValue(0);
        Instant created = time(row, "createdAt", "updatedAt");
        Instant updated = time(row, "updatedAt", "createdAt");
        List<Passage.Related> related = related(row.path("included").path("related"));
        return new Passage(
                text(row, "id"), kind, text, metadata(row), position, traits, created, updated, source, related);
    }

    private static List<Passage.Related> related(JsonNode kin) {
        if (kin.isEmpty()) {
            return List.of();
        }
        return KIN.entrySet().stream()
                .flatMap(kind -> kin.path(kind.getKey())
                        .valueStream()
                        .map(row -> new Passage.Related(kind.getValue(), text(row, "relation"), memory(row))))
                .toList();
    }

    /** A related memory carries its document directly, any other under "included". */
    private static Passage.@Nullable Source source(JsonNode row) {
        JsonNode document = row.has("document")
                ? row.path("document")
                : row.path("included").path("document");
        if (!document.isObject()) {
            return null;
        }
        return new Passage.Source(
                text(document, "id"),
                optionalText(document, "title"),
                requireNonNullElse(optionalText(document, "type"), "text"),
                optionalText(document, "summary"),
                metadata(document),
                time(document, "createdAt", "updatedAt"),
                time(document, "updatedAt", "createdAt"));
    }

    static Metadata metadata(JsonNode row) {
        var values = new LinkedHashMap<String, Object>();
        row.path("metadata").forEachEntry((key, value) -> {
            if (value.isString()) {
                values.put(InputText.repair(key), InputText.repair(value.stringValue()));
            } else if (!value.isNull()) {
                values.put(InputText.repair(key), Json.MAPPER.treeToValue(repaired(value), Object.class));
            }
        });
        return new Metadata(values);
    }

    private static JsonNode repaired(JsonNode node) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            node.forEachEntry((key, value) -> copy.set(InputText.repair(key), repaired(value)));
            return copy;
        }
        if (node.isArray()) {
            return Json.array()
                    .addAll(node.valueStream().map(V5ReplyParser::repaired).toList());
        }
        return node.isString() ? Json.object().stringNode(InputText.repair(node.stringValue())) : node;
    }

    /** The spec gives search results' times no format, and a hit with an odd one is still worth having. */
    static Instant time(JsonNode row, String key, String fallbackKey) {
        JsonNode system = row.path("system");
        String text = optionalText(system, system.hasNonNull(key) ? key : fallbackKey);
        try {
            return text == null ? Instant.EPOCH : JsTimes.parse(text);
        } catch (DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }
}
