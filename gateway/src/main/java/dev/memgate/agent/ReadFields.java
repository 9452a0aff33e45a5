package dev.memgate.agent;

import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the fields of a search or list that the dialects agree on. */
public final class ReadFields {

    public static final int MAX_HITS = 100;
    public static final int DEFAULT_LIMIT = 10;

    /** The upstream's own limits on a filter. */
    public static final int MAX_CONDITIONS = 200;

    private static final int MAX_FILTER_DEPTH = 5;
    private static final int MAX_FILTER_VALUE_LENGTH = 2000;
    private static final int MAX_PAGE = 1_000_000;
    private static final int MAX_BUCKETS = 50;
    private static final Pattern FILTER_KEY = Pattern.compile("[A-Za-z0-9_.-]+");
    private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9_-]*");
    private static final Map<String, ListRequest.Sort> SORTS = Map.of(
            "createdAt",
            ListRequest.Sort.CREATED_AT,
            "updatedAt",
            ListRequest.Sort.UPDATED_AT,
            "position",
            ListRequest.Sort.POSITION);

    private ReadFields() {}

    public static ListRequest listing(
            JsonFields paging, MetadataFilter filter, int maxLimit, boolean includeForgotten) {
        int limit = paging.integer("limit", 1, maxLimit, DEFAULT_LIMIT);
        return new ListRequest(
                filter,
                paging.choice("sort", SORTS, ListRequest.Sort.CREATED_AT),
                paging.choice("order", Map.of("asc", true, "desc", false), false),
                (paging.integer("page", 1, MAX_PAGE, 1) - 1) * limit,
                limit,
                includeForgotten);
    }

    public static List<String> buckets(JsonFields body) {
        List<String> buckets = body.texts("buckets", MAX_BUCKETS, 64);
        if (!buckets.stream().allMatch(bucket -> BUCKET.matcher(bucket).matches())) {
            throw Problem.invalid("buckets", "must be names in lower case, such as preferences");
        }
        return buckets;
    }

    public static String filterKey(JsonFields condition, String key) {
        String name = condition.text(key, 64);
        if (!FILTER_KEY.matcher(name).matches()) {
            throw Problem.invalid(condition.path(key), "may hold only letters, digits, _, . and -");
        }
        if (ProvenanceStamp.isReserved(name)) {
            throw Problem.invalid(condition.path(key), "is reserved for the gateway");
        }
        return name;
    }

    /** Text to compare with, which may be empty. */
    public static String filterText(JsonFields condition) {
        JsonNode value = condition.raw("value");
        if (!value.isString() || value.asString().length() > MAX_FILTER_VALUE_LENGTH) {
            throw Problem.invalid(
                    condition.path("value"), "must be text of at most " + MAX_FILTER_VALUE_LENGTH + " characters");
        }
        return InputText.repair(value.asString());
    }

    /** A number to compare with, which may be written as text. */
    public static Number filterNumber(JsonFields condition) {
        JsonNode value = condition.raw("value");
        try {
            if (value.isValueNode() && value.asString().length() <= 100) {
                double number = new BigDecimal(value.asString().strip()).doubleValue();
                if (number == (double) (long) number) {
                    return (long) number;
                }
                if (Double.isFinite(number)) {
                    return number;
                }
            }
        } catch (NumberFormatException e) {
            // Refused below, like any other value that is not a number.
        }
        throw Problem.invalid(condition.path("value"), "must be a number");
    }

    /** Refuses a filter that the upstream would. */
    public static MetadataFilter withinLimits(MetadataFilter filter, String field) {
        if (conditions(filter) > MAX_CONDITIONS || depth(filter) > MAX_FILTER_DEPTH) {
            throw Problem.invalid(
                    field, "may have at most %d conditions and %d levels".formatted(MAX_CONDITIONS, MAX_FILTER_DEPTH));
        }
        return filter;
    }

    private static int conditions(MetadataFilter filter) {
        return filter instanceof MetadataFilter.Condition
                ? 1
                : operands(filter).mapToInt(ReadFields::conditions).sum();
    }

    private static int depth(MetadataFilter filter) {
        return filter instanceof MetadataFilter.Condition
                ? 0
                : 1 + operands(filter).mapToInt(ReadFields::depth).max().orElse(0);
    }

    private static Stream<MetadataFilter> operands(MetadataFilter group) {
        return (group instanceof MetadataFilter.All all ? all.operands() : ((MetadataFilter.Any) group).operands())
                .stream();
    }
}
