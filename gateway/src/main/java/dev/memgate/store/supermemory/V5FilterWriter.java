package dev.memgate.store.supermemory;

import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a {@link MetadataFilter} in v5's grammar. What v5 cannot express is refused, never dropped. */
final class V5FilterWriter {

    private static final int MAX_OPERANDS = 200;
    private static final int MAX_DEPTH = 5;
    private static final Pattern KEY = Pattern.compile("[a-zA-Z0-9_.-]+");

    /** The empty disjunction, for which v5 has no form. */
    private static final MetadataFilter NOTHING = new MetadataFilter.All(
            List.of(MetadataFilter.is(ProvenanceStamp.PART, "0"), MetadataFilter.is(ProvenanceStamp.PART, "1")));

    private V5FilterWriter() {}

    /** A request body that holds the filter, or nothing when everything passes it. */
    static ObjectNode body(MetadataFilter filter) {
        ObjectNode body = Json.object();
        if (filter.equals(MetadataFilter.NONE)) {
            return body;
        }
        translate(filter).ifPresent(expression -> {
            if (depth(expression) > MAX_DEPTH) {
                throw unsupported("nests more than " + MAX_DEPTH + " groups deep");
            }
            body.set("filter", expression);
        });
        return body;
    }

    private static Optional<JsonNode> translate(MetadataFilter filter) {
        if (filter instanceof MetadataFilter.All all) {
            List<JsonNode> operands = all.operands().stream()
                    .flatMap(operand -> translate(operand).stream())
                    .toList();
            return operands.isEmpty() ? Optional.empty() : Optional.of(group("and", operands));
        }
        if (filter instanceof MetadataFilter.Any any) {
            if (any.operands().isEmpty()) {
                return translate(NOTHING);
            }
            List<JsonNode> operands = any.operands().stream()
                    .flatMap(operand -> translate(operand).stream())
                    .toList();
            boolean onePassesEverything = operands.size() < any.operands().size();
            return onePassesEverything ? Optional.empty() : Optional.of(group("or", operands));
        }
        return Optional.of(leaf((MetadataFilter.Condition) filter));
    }

    private static JsonNode group(String operator, List<JsonNode> operands) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        if (operands.size() > MAX_OPERANDS) {
            var batches = new ArrayList<JsonNode>();
            for (int from = 0; from < operands.size(); from += MAX_OPERANDS) {
                batches.add(group(operator, operands.subList(from, Math.min(operands.size(), from + MAX_OPERANDS))));
            }
            return group(operator, batches);
        }
        return Json.object()
                .put("operator", operator)
                .set("operands", Json.array().addAll(operands));
    }

    private static JsonNode leaf(MetadataFilter.Condition condition) {
        if (!KEY.matcher(condition.key()).matches()) {
            throw unsupported("has a key with characters other than letters, digits, _, . and -");
        }
        boolean text = condition.value() instanceof String;
        boolean expressible = switch (condition.operator()) {
            case EQ, NEQ -> true;
            case GT, GTE, LT, LTE -> condition.value() instanceof Number;
            case CONTAINS, NOT_CONTAINS -> text;
            case ARRAY_CONTAINS, ARRAY_NOT_CONTAINS -> text && !condition.ignoreCase();
        };
        if (!expressible) {
            throw unsupported(
                    "uses " + condition.operator().v5Name() + " with a value or option that it does not take");
        }
        ObjectNode leaf = Json.object()
                .put("field", condition.key())
                .put("operator", condition.operator().v5Name());
        leaf.set("value", Json.MAPPER.valueToTree(condition.value()));
        return text && condition.ignoreCase() ? leaf.put("caseSensitive", false) : leaf;
    }

    private static int depth(JsonNode expression) {
        return expression
                .path("operands")
                .valueStream()
                .mapToInt(operand -> 1 + depth(operand))
                .max()
                .orElse(0);
    }

    private static Problem unsupported(String complaint) {
        return Problem.inField(CallError.UNSUPPORTED, "filter", complaint);
    }
}
