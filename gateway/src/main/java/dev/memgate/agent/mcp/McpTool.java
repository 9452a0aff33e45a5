package dev.memgate.agent.mcp;

import dev.memgate.input.Json;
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
        boolean changes,
        boolean mayDelete,
        boolean givesText,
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

    /** The first name, which is the only one that is listed. */
    String name() {
        return names.get(0);
    }

    Map<String, Object> schema() {
        var all = new LinkedHashMap<>(arguments);
        if (inSpace) {
            // Bridges insert the repository's tag under one name or the other.
            all.put(
                    "containerTag",
                    new Argument(
                            "string",
                            "The space: the repository's git remote, its name, or a name from list_spaces. Leave it out for the user's own.",
                            false));
            all.put("namespace", new Argument("string", "Another name for containerTag.", false));
        }
        Map<String, Object> properties = new LinkedHashMap<>();
        all.forEach((name, one) -> properties.put(name, Map.of("type", one.type(), "description", one.description())));
        Stream<String> required =
                all.entrySet().stream().filter(one -> one.getValue().required()).map(Map.Entry::getKey);
        return Map.of("type", "object", "properties", properties, "required", required.toList());
    }
}
