package dev.memgate.store.supermemory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.InputText;
import dev.memgate.input.JsTimes;
import dev.memgate.input.Json;
import dev.memgate.input.JsonTokens;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One memory, chunk or document of a v5 reply, read straight from the reply's tokens. A detail that is absent or of
 * another type gets a default, and a missing id or text throws.
 */
final class V5Row {

    private static final Map<String, Passage.Kinship> KIN = Map.of(
            "parents", Passage.Kinship.PARENT, "children", Passage.Kinship.CHILD, "siblings", Passage.Kinship.SIBLING);

    private final JsonParser json;
    /** False to skip, undecoded, all of a source that does not say which write it is. */
    private final boolean describeSources;

    private final Map<String, Object> metadata = new LinkedHashMap<>();
    private final List<Passage.Related> related = new ArrayList<>();
    private @Nullable String id;
    private @Nullable String memory;
    private @Nullable String chunk;
    private @Nullable String documentId;
    private @Nullable String relation;
    private @Nullable String title;
    private @Nullable String type;
    private @Nullable String summary;
    private @Nullable Instant createdAt;
    private @Nullable Instant updatedAt;
    private @Nullable Double similarity;
    private @Nullable V5Row document;
    private boolean isStatic;
    private boolean isInference;
    private boolean isLatest = true;
    private boolean isForgotten;
    private int version = 1;
    private int position;

    private V5Row(JsonParser json, boolean describeSources) {
        this.json = json;
        this.describeSources = describeSources;
    }

    /** Reads the value that the parser stands at. */
    static V5Row read(JsonParser json, boolean describeSources) {
        var row = new V5Row(json, describeSources);
        JsonTokens.eachField(json, row::readField);
        return row;
    }

    SearchHit toHit() {
        Passage passage = memory != null ? toMemory() : passage(Passage.Kind.CHUNK, requireNonNull(chunk), source());
        return new SearchHit(passage, Math.max(0, Math.min(1, requireNonNull(similarity))));
    }

    Passage toMemory() {
        return passage(Passage.Kind.MEMORY, requireNonNull(memory), source());
    }

    /** A listed chunk names its document and says nothing else about it. */
    Passage toListedChunk() {
        var source = documentId == null
                ? null
                : new Passage.Source(documentId, null, "text", null, new Metadata(metadata), created(), created());
        return passage(Passage.Kind.CHUNK, requireNonNull(chunk), source);
    }

    Profile.Fact toFact() {
        return new Profile.Fact(requireNonNull(id), requireNonNull(memory), null);
    }

    Metadata metadata() {
        return new Metadata(metadata);
    }

    Instant updated() {
        return updatedAt != null ? updatedAt : requireNonNullElse(createdAt, Instant.EPOCH);
    }

    private Instant created() {
        return createdAt != null ? createdAt : updated();
    }

    private Passage passage(Passage.Kind kind, String text, Passage.@Nullable Source source) {
        var traits = new Passage.Traits(isStatic, isInference, isLatest, isForgotten, version);
        return new Passage(
                requireNonNull(id),
                kind,
                text,
                metadata(),
                position,
                traits,
                created(),
                updated(),
                source,
                List.copyOf(related));
    }

    private Passage.@Nullable Source source() {
        V5Row of = document;
        return of == null
                ? null
                : new Passage.Source(
                        requireNonNull(of.id),
                        of.title,
                        requireNonNullElse(of.type, "text"),
                        of.summary,
                        of.metadata(),
                        of.created(),
                        of.updated());
    }

    private void readField(String name) {
        switch (name) {
            case "id" -> id = text();
            case "memory" -> memory = text();
            // A search calls a chunk's text by the first name, and a list by the second.
            case "chunk" -> chunk = text();
            case "content" -> chunk = chunk == null ? text() : chunk;
            case "documentId" -> documentId = text();
            case "relation" -> relation = text();
            case "title" -> title = text();
            case "type" -> type = text();
            case "summary" -> summary = text();
            case "similarity" -> similarity = json.currentToken().isNumeric() ? json.getDoubleValue() : null;
            case "isStatic" -> isStatic = json.hasToken(JsonToken.VALUE_TRUE);
            case "isInference" -> isInference = json.hasToken(JsonToken.VALUE_TRUE);
            case "isLatest" -> isLatest = !json.hasToken(JsonToken.VALUE_FALSE);
            case "isForgotten" -> isForgotten = json.hasToken(JsonToken.VALUE_TRUE);
            case "version" -> version = integer(version);
            case "position" -> position = integer(position);
            case "metadata" -> JsonTokens.eachField(json, this::readMetadata);
            case "system" -> JsonTokens.eachField(json, this::readTime);
            // A related memory carries its document directly, and any other under "included".
            case "document" -> readDocument();
            case "included" -> JsonTokens.eachField(json, this::readIncluded);
            default -> {}
        }
    }

    private void readIncluded(String name) {
        if (name.equals("document")) {
            readDocument();
        } else if (name.equals("related")) {
            JsonTokens.eachField(json, this::readKin);
        }
    }

    private void readDocument() {
        if (json.hasToken(JsonToken.START_OBJECT)) {
            V5Row row = new V5Row(json, describeSources);
            JsonTokens.eachField(json, describeSources ? row::readField : row::readBareField);
            document = row;
        }
    }

    private void readBareField(String name) {
        if (name.equals("id") || name.equals("type")) {
            readField(name);
        } else if (name.equals("metadata")) {
            JsonTokens.eachField(json, key -> {
                if (key.equals(ProvenanceStamp.PART)) {
                    readMetadata(key);
                }
            });
        }
    }

    private void readKin(String name) {
        Passage.Kinship kinship = KIN.get(name);
        if (kinship != null && json.hasToken(JsonToken.START_ARRAY)) {
            for (V5Row row : JsonTokens.items(json, item -> read(item, describeSources))) {
                related.add(new Passage.Related(kinship, requireNonNull(row.relation), row.toMemory()));
            }
        }
    }

    private void readMetadata(String key) {
        if (json.hasToken(JsonToken.VALUE_STRING)) {
            metadata.put(InputText.repair(key), InputText.repair(json.getString()));
        } else if (!json.hasToken(JsonToken.VALUE_NULL)) {
            metadata.put(
                    InputText.repair(key), Json.MAPPER.treeToValue(repaired(json.readValueAsTree()), Object.class));
        }
    }

    private void readTime(String name) {
        if (name.equals("createdAt")) {
            createdAt = time();
        } else if (name.equals("updatedAt")) {
            updatedAt = time();
        }
    }

    /** The spec gives search results' times no format, and a hit with an odd one is still worth having. */
    private @Nullable Instant time() {
        try {
            return json.hasToken(JsonToken.VALUE_NULL) ? null : JsTimes.parse(json.getString());
        } catch (DateTimeParseException odd) {
            return Instant.EPOCH;
        }
    }

    private @Nullable String text() {
        return json.hasToken(JsonToken.VALUE_STRING) ? InputText.repair(json.getString()) : null;
    }

    private int integer(int otherwise) {
        return json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getNumberType() == JsonParser.NumberType.INT
                ? json.getIntValue()
                : otherwise;
    }

    private static JsonNode repaired(JsonNode node) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            node.forEachEntry((key, value) -> copy.set(InputText.repair(key), repaired(value)));
            return copy;
        }
        if (node.isArray()) {
            return Json.array().addAll(node.valueStream().map(V5Row::repaired).toList());
        }
        return node.isString() ? Json.object().stringNode(InputText.repair(node.stringValue())) : node;
    }
}
