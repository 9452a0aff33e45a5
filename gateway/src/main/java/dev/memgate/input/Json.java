package dev.memgate.input;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Parses JSON from outside within fixed limits. Its errors give a place and never quote the input. */
public final class Json {

    private static final int MAX_DEPTH = 32;
    private static final int MAX_TOKENS = 500_000;
    private static final int MAX_NUMBER_LENGTH = 100;

    /** For JSON of the gateway's own making, and for writing. */
    public static final JsonMapper MAPPER = JsonMapper.shared();

    private static final JsonMapper BOUNDED = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxTokenCount(MAX_TOKENS)
                            .maxNumberLength(MAX_NUMBER_LENGTH)
                            .build())
                    .build())
            .build();

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** Reads a request body, taking an empty one as an empty object. */
    public static JsonFields body(byte[] bytes) {
        String text;
        try {
            text = InputText.decode(bytes);
        } catch (CharacterCodingException e) {
            throw Problem.of(CallError.MALFORMED_BODY, "The body is not valid UTF-8.");
        }
        JsonNode tree = text.isBlank() ? object() : parse(text, "The body");
        if (!tree.isObject()) {
            throw Problem.of(CallError.MALFORMED_BODY, "The body is not a JSON object.");
        }
        return JsonFields.of(tree, "");
    }

    /** Parses text that an error will call by the given name. */
    public static JsonNode parse(String text, String name) {
        try {
            return BOUNDED.readTree(text);
        } catch (StreamConstraintsException e) {
            throw Problem.of(
                    CallError.MALFORMED_BODY,
                    "%s is past a limit on JSON: %d levels of nesting, %d tokens, or %d digits in a number."
                            .formatted(name, MAX_DEPTH, MAX_TOKENS, MAX_NUMBER_LENGTH));
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String place = at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
            throw Problem.of(CallError.MALFORMED_BODY, name + " is not valid JSON" + place + ".");
        }
    }

    /** Parses a reply within the same limits, replacing any bytes that are not UTF-8. Missing if it is not JSON. */
    public static JsonNode reply(byte[] bytes) {
        try {
            return BOUNDED.readTree(bytes);
        } catch (JacksonException perhapsABadByte) {
            try {
                return BOUNDED.readTree(new String(bytes, StandardCharsets.UTF_8));
            } catch (JacksonException notJson) {
                return MissingNode.getInstance();
            }
        }
    }

    /** As {@link #reply(byte[])}, for a reader of {@link JsonTokens}. It throws if the reply is not JSON. */
    public static <T> T reply(byte[] bytes, Function<JsonParser, T> reader) {
        try {
            return whole(BOUNDED.createParser(bytes), reader);
        } catch (JacksonException perhapsABadByte) {
            return whole(BOUNDED.createParser(new String(bytes, StandardCharsets.UTF_8)), reader);
        }
    }

    private static <T> T whole(JsonParser tokens, Function<JsonParser, T> reader) {
        try (tokens) {
            tokens.nextToken();
            T value = reader.apply(tokens);
            if (tokens.nextToken() != null) {
                throw new IllegalArgumentException("More than one value");
            }
            return value;
        }
    }

    /** Reads metadata that a store or the ledger holds. */
    public static Metadata storedMetadata(JsonNode node) {
        var values = new LinkedHashMap<String, Object>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            JsonNode value = entry.getValue();
            if (!value.isNull()) {
                values.put(
                        entry.getKey(), value.isString() ? value.asString() : MAPPER.treeToValue(value, Object.class));
            }
        }
        return new Metadata(values);
    }

    public static JsonNode tree(Metadata metadata) {
        ObjectNode tree = object();
        metadata.values()
                .forEach((key, value) -> tree.set(
                        key, value instanceof String text ? tree.stringNode(text) : MAPPER.valueToTree(value)));
        return tree;
    }
}
