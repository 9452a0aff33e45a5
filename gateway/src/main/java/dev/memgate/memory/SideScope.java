package dev.memgate.memory;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which sides of a shared pool a read asks for. */
public enum SideScope {
    PERSONAL,
    PROJECT,
    ANY;

    private static final List<String> KEYS = List.of("sm_scope", "agent_scope");

    /** A filter taken apart: the scope that it names, and the conditions left for the store. */
    public record Split(SideScope scope, MetadataFilter rest) {}

    /** Whether this entry of metadata picks a side. */
    public static boolean isNamedBy(String key, Object value) {
        return namedBy(new MetadataFilter.Condition(key, MetadataFilter.Operator.EQ, value, false)) != null;
    }

    public static boolean isPersonal(Metadata metadata) {
        return KEYS.stream().anyMatch(key -> metadata.says(key, "personal"));
    }

    public static boolean isProject(Metadata metadata) {
        return KEYS.stream().anyMatch(key -> metadata.says(key, "project"));
    }

    /** Stricter than not being personal: a scope that this gateway does not know fails it too. */
    public static boolean isProjectOrUnsaid(Metadata metadata) {
        return KEYS.stream().allMatch(key -> !metadata.has(key) || metadata.says(key, "project"));
    }

    /** Takes out the scope conditions that the whole filter requires. Any other use of the keys stays a filter. */
    public static Split split(MetadataFilter filter) {
        SideScope scope = ANY;
        List<MetadataFilter> rest = new ArrayList<>();
        for (MetadataFilter operand : filter instanceof MetadataFilter.All all ? all.operands() : List.of(filter)) {
            SideScope named = namedBy(operand);
            if (named != null && (scope == ANY || scope == named)) {
                scope = named;
            } else {
                rest.add(operand);
            }
        }
        return new Split(scope, MetadataFilter.all(rest));
    }

    private static @Nullable SideScope namedBy(MetadataFilter filter) {
        if (filter instanceof MetadataFilter.Any any) {
            Set<SideScope> named = EnumSet.noneOf(SideScope.class);
            for (MetadataFilter operand : any.operands()) {
                SideScope scope = namedBy(operand);
                if (scope == null) {
                    return null;
                }
                named.add(scope);
            }
            return named.size() == 1 ? named.iterator().next() : ANY;
        }
        if (filter instanceof MetadataFilter.Condition condition
                && condition.operator() == MetadataFilter.Operator.EQ
                && KEYS.contains(condition.key())
                && condition.value() instanceof String value) {
            return switch (value.strip().toLowerCase(Locale.ROOT)) {
                case "personal" -> PERSONAL;
                case "project" -> PROJECT;
                default -> null;
            };
        }
        return null;
    }
}
