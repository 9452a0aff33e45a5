package dev.memgate.agent.v5;

import dev.memgate.agent.ReadFields;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.MetadataFilter.Operator;
import dev.memgate.memory.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads v5 filters. */
final class V5FilterParser {

    private static final Map<String, Operator> OPERATORS =
            Stream.of(Operator.values()).collect(Collectors.toMap(Operator::v5Name, operator -> operator));

    private V5FilterParser() {}

    static MetadataFilter of(JsonFields body) {
        return body.has("filter")
                ? ReadFields.withinLimits(read(body.object("filter")), "filter")
                : MetadataFilter.NONE;
    }

    private static MetadataFilter read(JsonFields node) {
        if (!node.has("operator")) {
            throw Problem.invalid(node.path("operator"), "is required");
        }
        if (!node.has("operands")) {
            return condition(node.only("field", "operator", "value", "caseSensitive"));
        }
        boolean all = node.only("operator", "operands").choice("operator", Map.of("and", true, "or", false), true);
        List<MetadataFilter> operands = node.objects("operands", ReadFields.MAX_CONDITIONS).stream()
                .map(V5FilterParser::read)
                .toList();
        if (operands.isEmpty()) {
            throw Problem.invalid(node.path("operands"), "must not be empty");
        }
        return all ? MetadataFilter.all(operands) : MetadataFilter.any(operands);
    }

    private static MetadataFilter condition(JsonFields node) {
        Operator operator = node.choice("operator", OPERATORS, Operator.EQ);
        JsonNode given = node.raw("value");
        Object value = switch (operator) {
            case GT, GTE, LT, LTE -> ReadFields.filterNumber(node);
            case EQ, NEQ ->
                given.isBoolean()
                        ? given.asBoolean()
                        : given.isNumber() ? ReadFields.filterNumber(node) : ReadFields.filterText(node);
            case CONTAINS, NOT_CONTAINS, ARRAY_CONTAINS, ARRAY_NOT_CONTAINS -> ReadFields.filterText(node);
        };
        boolean ignoreCase = !node.flag("caseSensitive", true);
        boolean onList = operator == Operator.ARRAY_CONTAINS || operator == Operator.ARRAY_NOT_CONTAINS;
        if (ignoreCase && (onList || !(value instanceof String))) {
            throw Problem.invalid(node.path("caseSensitive"), "applies only where text is compared with text");
        }
        return new MetadataFilter.Condition(ReadFields.filterKey(node, "field"), operator, value, ignoreCase);
    }
}
