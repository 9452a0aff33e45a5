package dev.memgate.identity.scim;

import static java.util.Objects.requireNonNullElse;

import com.unboundid.scim2.common.exceptions.ScimException;
import com.unboundid.scim2.common.filters.Filter;
import com.unboundid.scim2.common.filters.FilterType;
import com.unboundid.scim2.common.utils.FilterEvaluator;
import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a GET asks for.
 *
 * @param startIndex counted from 1
 */
record ScimQuery(@Nullable Filter filter, int startIndex, int count, List<String> excluded) {
    static final int MAX_COUNT = 200;

    private static final int MAX_FILTER_LENGTH = 1_000;

    /** Entra's {@code emails[type eq "work"].value eq "…"}, which the RFC's grammar lacks. */
    private static final Pattern AFTER_BRACKET = Pattern.compile("\\]\\.(\\w+ +(?i:eq) +\"(?:[^\"\\\\]|\\\\.)*+\")");

    /** Numbers that are out of range count as the nearest that is in it, as the RFC says. */
    static ScimQuery read(ScimType type, JsonFields query) throws ScimException {
        String text = query.optionalText("filter", MAX_FILTER_LENGTH);
        Filter filter = text == null
                ? null
                : Filter.fromString(
                        AFTER_BRACKET.matcher(type.withoutSchema(text.strip())).replaceAll(" and $1]"));
        int start = query.integer("startIndex", Integer.MIN_VALUE, Integer.MAX_VALUE, 1);
        int count = query.integer("count", Integer.MIN_VALUE, Integer.MAX_VALUE, MAX_COUNT);
        String excluded = requireNonNullElse(query.optionalText("excludedAttributes", MAX_FILTER_LENGTH), "");
        return new ScimQuery(
                filter,
                Math.max(1, start),
                Math.max(0, Math.min(MAX_COUNT, count)),
                List.of(excluded.strip().split(" *, *")));
    }

    /** The text that the attribute must equal, if that is the whole filter, so that an index can find it. Otherwise empty. */
    String required(String attribute) {
        boolean isLookup = filter != null
                && filter.getFilterType() == FilterType.EQUAL
                && filter.getAttributePath().toString().equalsIgnoreCase(attribute);
        return filter != null && isLookup
                ? InputText.repair(filter.getComparisonValue().asString(""))
                : "";
    }

    boolean matches(Supplier<ObjectNode> resource) {
        try {
            return filter == null || FilterEvaluator.evaluate(filter, resource.get());
        } catch (ScimException unfit) {
            throw Exceptions.propagate(unfit);
        }
    }

    boolean isOnPage(long indexFromZero) {
        return indexFromZero + 1 >= startIndex && indexFromZero + 1 - startIndex < count;
    }

    ObjectNode shown(ObjectNode resource) {
        excluded.stream().filter(name -> !name.equalsIgnoreCase("id")).forEach(resource::remove);
        return resource;
    }
}
