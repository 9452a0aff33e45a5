package dev.memgate.database;

import dev.memgate.input.Json;
import dev.memgate.memory.MetadataFilter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A metadata filter as a SQL condition on a jsonb column. Keys and values travel as parameters only. */
public final class FilterSql {

    private final String column;
    private final Map<String, Object> parameters = new LinkedHashMap<>();
    private final String condition;

    /** The column is written into the SQL, so it must be a constant of the calling code. */
    public FilterSql(MetadataFilter filter, String column) {
        this.column = column;
        this.condition = translate(filter);
    }

    public String condition() {
        return condition;
    }

    /** For {@code bindValues}. The names start with "filter". */
    public Map<String, Object> parameters() {
        return parameters;
    }

    private String translate(MetadataFilter filter) {
        if (filter instanceof MetadataFilter.All all) {
            return join(all.operands(), " AND ", "true");
        }
        if (filter instanceof MetadataFilter.Any any) {
            return join(any.operands(), " OR ", "false");
        }
        return compare((MetadataFilter.Condition) filter);
    }

    private String join(List<MetadataFilter> operands, String operator, String whenEmpty) {
        return operands.isEmpty()
                ? whenEmpty
                : operands.stream().map(this::translate).collect(Collectors.joining(operator, "(", ")"));
    }

    private String compare(MetadataFilter.Condition condition) {
        String held = "(%s -> %s)".formatted(column, parameter(condition.key()));
        String wanted = "CAST(%s AS jsonb)".formatted(parameter(Json.MAPPER.writeValueAsString(condition.value())));
        String asText = condition.ignoreCase() ? "lower(%s #>> '{}')" : "(%s #>> '{}')";
        String heldText = asText.formatted(held);
        String wantedText = asText.formatted(wanted);
        String test = switch (condition.operator()) {
            case EQ, NEQ ->
                condition.ignoreCase() ? typed(held, "string", heldText + " = " + wantedText) : held + " = " + wanted;
            case GT -> typed(held, "number", held + " > " + wanted);
            case GTE -> typed(held, "number", held + " >= " + wanted);
            case LT -> typed(held, "number", held + " < " + wanted);
            case LTE -> typed(held, "number", held + " <= " + wanted);
            case CONTAINS, NOT_CONTAINS -> typed(held, "string", "strpos(%s, %s) > 0".formatted(heldText, wantedText));
            case ARRAY_CONTAINS, ARRAY_NOT_CONTAINS -> typed(held, "array", held + " @> " + wanted);
        };
        return switch (condition.operator()) {
            case NEQ, NOT_CONTAINS, ARRAY_NOT_CONTAINS -> "((" + test + ") IS NOT TRUE)";
            default -> "(" + test + ")";
        };
    }

    private static String typed(String held, String type, String test) {
        return "jsonb_typeof(%s) = '%s' AND %s".formatted(held, type, test);
    }

    private String parameter(String value) {
        String name = "filter" + parameters.size();
        parameters.put(name, value);
        return ":" + name;
    }
}
