package dev.memgate.agent.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.Call;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.TagKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/**
 * @param names the spellings under which plugins call it
 * @param action what the audit log calls it
 */
record McpTool(
        List<String> names,
        String description,
        Effect effect,
        String action,
        List<Argument> arguments,
        BiFunction<Call, JsonFields, Mono<McpToolOutput>> work) {

    enum Effect {
        READS,
        MAY_DELETE
    }

    record Argument(String name, String type, String description, boolean required) {

        static Argument required(String name, String description) {
            return new Argument(name, "string", description, true);
        }

        static Argument optional(String name, String type, String description) {
            return new Argument(name, type, description, false);
        }
    }

    /** Bridges insert the repository's tag under one name or the other. */
    static List<Argument> inSpace(Argument... own) {
        List<Argument> all = new ArrayList<>(List.of(own));
        all.add(Argument.optional("containerTag", "string", "The space. Leave it out for your own default one."));
        all.add(Argument.optional("namespace", "string", "Another name for containerTag."));
        return all;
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
        Map<String, Object> properties = new LinkedHashMap<>();
        arguments.forEach(argument -> properties.put(
                argument.name(), Map.of("type", argument.type(), "description", argument.description())));
        List<String> required = arguments.stream()
                .filter(Argument::required)
                .map(Argument::name)
                .toList();
        return Map.of("type", "object", "properties", properties, "required", required);
    }
}
