package dev.memgate.agent.legacy;

import dev.memgate.agent.ReadFields;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.CallError;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.MetadataFilter.Operator;
import dev.memgate.memory.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Reads legacy filters. A condition that has no equivalent is refused, never dropped. */
final class LegacyFilterParser {

    private enum Type {
        METADATA,
        NUMERIC,
        STRING_CONTAINS,
        ARRAY_CONTAINS
    }

    private static final Map<String, Operator> COMPARISONS =
            Map.of("=", Operator.EQ, ">", Operator.GT, ">=", Operator.GTE, "<", Operator.LT, "<=", Operator.LTE);

    private LegacyFilterParser() {}

    static MetadataFilter of(JsonFields body) {
        if (body.optionalText("filepath", Integer.MAX_VALUE) != null) {
            throw Problem.inField(CallError.UNSUPPORTED, "filepath", "cannot be used to choose documents");
        }
        JsonNode given = body.raw("filters");
        if (!body.has("filters") || (given.isString() && given.asString().isBlank())) {
            return MetadataFilter.NONE;
        }
        JsonFields root = JsonFields.of(given.isString() ? Json.parse(given.asString(), "filters") : given, "filters");
        boolean empty = root.keys().stream()
                .allMatch(key -> (key.equals("AND") || key.equals("OR"))
                        && root.raw(key).isArray()
                        && root.raw(key).isEmpty());
        return empty ? MetadataFilter.NONE : ReadFields.withinLimits(read(root), "filters");
    }

    private static MetadataFilter read(JsonFields node) {
        if (node.has("AND") || node.has("OR")) {
            String key = node.has("AND") ? "AND" : "OR";
            List<MetadataFilter> operands = node.only(key).objects(key, ReadFields.MAX_CONDITIONS).stream()
                    .map(LegacyFilterParser::read)
                    .toList();
            if (operands.isEmpty()) {
                throw Problem.invalid(node.path(key), "must not be empty");
            }
            return key.equals("AND") ? MetadataFilter.all(operands) : MetadataFilter.any(operands);
        }
        return condition(node.only("key", "value", "filterType", "numericOperator", "negate", "ignoreCase"));
    }

    private static MetadataFilter condition(JsonFields node) {
        String key = ReadFields.filterKey(node, "key");
        boolean negate = node.flag("negate", false);
        boolean ignoreCase = node.flag("ignoreCase", false);
        Type type = node.choice("filterType", Type.METADATA);
        Operator comparison = node.choice("numericOperator", COMPARISONS, Operator.EQ);
        if (type != Type.NUMERIC && comparison != Operator.EQ) {
            throw Problem.invalid(node.path("numericOperator"), "needs the filterType numeric");
        }
        if (type == Type.ARRAY_CONTAINS && ignoreCase) {
            throw Problem.inField(CallError.UNSUPPORTED, node.path("ignoreCase"), "cannot be used with array_contains");
        }
        if (type == Type.METADATA) {
            return equality(node, key, negate, ignoreCase);
        }
        boolean numeric = type == Type.NUMERIC;
        Operator operator =
                numeric ? comparison : type == Type.ARRAY_CONTAINS ? Operator.ARRAY_CONTAINS : Operator.CONTAINS;
        Object value = numeric ? ReadFields.filterNumber(node) : ReadFields.filterText(node);
        return new MetadataFilter.Condition(key, negate ? opposite(operator) : operator, value, ignoreCase && !numeric);
    }

    /** Legacy values are always text, so "true" and "5" also stand for the boolean and the number. */
    private static MetadataFilter equality(JsonFields node, String key, boolean negate, boolean ignoreCase) {
        Operator operator = negate ? Operator.NEQ : Operator.EQ;
        JsonNode value = node.raw("value");
        String text = value.isBoolean() || value.isNumber() ? value.asString() : ReadFields.filterText(node);
        List<MetadataFilter> readings =
                new ArrayList<>(List.of(new MetadataFilter.Condition(key, operator, text, ignoreCase)));
        if (text.equals("true") || text.equals("false")) {
            readings.add(new MetadataFilter.Condition(key, operator, Boolean.parseBoolean(text), false));
        } else if (text.matches("-?(0|[1-9][0-9]{0,14})(\\.[0-9]{1,15})?")) {
            readings.add(new MetadataFilter.Condition(key, operator, ReadFields.filterNumber(node), false));
        }
        return negate ? MetadataFilter.all(readings) : MetadataFilter.any(readings);
    }

    private static Operator opposite(Operator comparison) {
        return switch (comparison) {
            case GT -> Operator.LTE;
            case GTE -> Operator.LT;
            case LT -> Operator.GTE;
            case LTE -> Operator.GT;
            case CONTAINS -> Operator.NOT_CONTAINS;
            case ARRAY_CONTAINS -> Operator.ARRAY_NOT_CONTAINS;
            default -> Operator.NEQ;
        };
    }
}
