package dev.memgate.memory;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A condition on metadata. */
public sealed interface MetadataFilter {

    /** The empty conjunction, which everything passes. */
    MetadataFilter NONE = new All(List.of());

    record All(List<MetadataFilter> operands) implements MetadataFilter {}

    record Any(List<MetadataFilter> operands) implements MetadataFilter {}

    /**
     * Compares one key with a string, number or boolean. Values of different types are never equal, and the negative
     * operators also pass whatever lacks the key.
     */
    record Condition(String key, Operator operator, Object value, boolean ignoreCase) implements MetadataFilter {}

    enum Operator {
        EQ,
        NEQ,
        GT,
        GTE,
        LT,
        LTE,
        CONTAINS,
        NOT_CONTAINS,
        ARRAY_CONTAINS,
        ARRAY_NOT_CONTAINS;

        /** The name in camel case, as in {@code notContains}. */
        public String v5Name() {
            return name().toLowerCase(Locale.ROOT).replace("_n", "N").replace("_c", "C");
        }
    }

    static MetadataFilter is(String key, String value) {
        return new Condition(key, Operator.EQ, value, false);
    }

    /** The conjunction, with needless levels removed: the upstream allows only five. */
    static MetadataFilter all(List<MetadataFilter> operands) {
        if (operands.isEmpty()) {
            return NONE;
        }
        List<MetadataFilter> flat = operands.stream()
                .flatMap(operand -> operand instanceof All all ? all.operands().stream() : Stream.of(operand))
                .toList();
        return flat.size() == 1 ? flat.get(0) : new All(flat);
    }

    /** The disjunction of one or more operands, with needless levels removed. */
    static MetadataFilter any(List<MetadataFilter> operands) {
        List<MetadataFilter> flat = operands.stream()
                .flatMap(operand -> operand instanceof Any any ? any.operands().stream() : Stream.of(operand))
                .toList();
        return flat.size() == 1 ? flat.get(0) : new Any(flat);
    }
}
