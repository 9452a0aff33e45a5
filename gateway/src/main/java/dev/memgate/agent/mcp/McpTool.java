package dev.memgate.agent.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.TagKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.DeserializationFeature;

/** A tool as {@code mcp-tools.yaml} describes it. */
record McpTool(
        List<String> names,
        String description,
        String action,
        boolean mayDelete,
        boolean inSpace,
        Map<String, Argument> arguments) {

    record Argument(String type, String description, boolean required) {}

    static List<McpTool> all() {
        Object catalogue = new Yaml().load(McpTool.class.getResourceAsStream("/mcp-tools.yaml"));
        return Json.MAPPER
                .readerForListOf(McpTool.class)
                .without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .readValue(Json.MAPPER.writeValueAsString(catalogue));
    }

    /** No space is remembered between calls, so none can be shared between callers. */
    static String tag(JsonFields arguments) {
        String tag = arguments.optionalText("containerTag", TagKind.MAX_TAG_LENGTH);
        String namespace = arguments.optionalText("namespace", TagKind.MAX_TAG_LENGTH);
        if (tag != null && namespace != null && !tag.equals(namespace)) {
            throw Problem.invalid("namespace", "must not differ from containerTag");
        }
        return tag != null ? tag : requireNonNullElse(namespace, TagKind.DEFAULT_TAG);
    }

    Map<String, Object> schema() {
        var all = new LinkedHashMap<>(arguments);
        if (inSpace) {
            // Bridges insert the repository's tag under one name or the other.
            all.put("containerTag", new Argument("string", "The space. Leave it out for your own default one.", false));
            all.put("namespace", new Argument("string", "Another name for containerTag.", false));
        }
        Map<String, Object> properties = new LinkedHashMap<>();
        all.forEach((name, one) -> properties.put(name, Map.of("type", one.type(), "description", one.description())));
        Stream<String> required =
                all.entrySet().stream().filter(one -> one.getValue().required()).map(Map.Entry::getKey);
        return Map.of("type", "object", "properties", properties, "required", required.toList());
    }
}
