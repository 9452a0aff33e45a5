package dev.memgate.input;

import dev.memgate.memory.Problem;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Typed access to one JSON object. A null counts as absent, text is {@linkplain InputText#repair repaired}, and a wrong
 * value throws a {@link Problem} that names the field's whole path.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class JsonFields {

    private final JsonNode node;
    private final String path;

    /** The path is that of the object itself: empty at the root, else like {@code documents[2]}. */
    public static JsonFields of(JsonNode node, String path) {
        if (!node.isObject()) {
            throw Problem.invalid(path, "must be an object");
        }
        return new JsonFields(node, path);
    }

    public String path() {
        return path;
    }

    public String path(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    public Collection<String> keys() {
        return node.propertyNames();
    }

    public boolean has(String key) {
        return node.hasNonNull(key);
    }

    /** The raw value: a missing node when absent. */
    public JsonNode raw(String key) {
        return node.path(key);
    }

    /** Refuses any other key. */
    public JsonFields only(String... known) {
        List<String> allowed = List.of(known);
        for (String key : keys()) {
            if (!allowed.contains(key)) {
                throw Problem.invalid(
                        path(InputText.cut(InputText.repair(key), 64)),
                        "is not a known key" + (allowed.isEmpty() ? "" : "; use " + String.join(", ", allowed)));
            }
        }
        return this;
    }

    /** Text that is there and not blank. */
    public String text(String key, int maxLength) {
        String text = optionalText(key, maxLength);
        if (text == null) {
            throw Problem.invalid(path(key), has(key) ? "must not be empty" : "is required");
        }
        return text;
    }

    /** Text, or null when it is absent or blank. */
    public @Nullable String optionalText(String key, int maxLength) {
        if (!has(key)) {
            return null;
        }
        String text = asText(raw(key), path(key), maxLength);
        return InputText.isBlank(text) ? null : text;
    }

    /** A list of texts, none of them blank; empty when absent. */
    public List<String> texts(String key, int maxItems, int maxLength) {
        return list(key, maxItems, (item, itemPath) -> {
            String text = asText(item, itemPath, maxLength);
            if (InputText.isBlank(text)) {
                throw Problem.invalid(itemPath, "must not be empty");
            }
            return text;
        });
    }

    /** Also takes "true" and "false" as text, as forms, query strings and the legacy filters send them. */
    public boolean flag(String key, boolean fallback) {
        if (!has(key)) {
            return fallback;
        }
        return switch (scalar(key).toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw Problem.invalid(path(key), "must be true or false");
        };
    }

    /** Also takes a number written as text. */
    public int integer(String key, int min, int max, int fallback) {
        if (!has(key)) {
            return fallback;
        }
        double value = numberOrNaN(key);
        if (value >= min && value <= max && value == Math.rint(value)) {
            return (int) value;
        }
        throw Problem.invalid(path(key), "must be a whole number from %d to %d".formatted(min, max));
    }

    public double fraction(String key, double fallback) {
        if (!has(key)) {
            return fallback;
        }
        double value = numberOrNaN(key);
        if (value >= 0 && value <= 1) {
            return value;
        }
        throw Problem.invalid(path(key), "must be a number from 0 to 1");
    }

    /** The value whose name is given, in any letter case. */
    public <T> T choice(String key, Map<String, T> options, T fallback) {
        if (!has(key)) {
            return fallback;
        }
        String given = scalar(key);
        for (Map.Entry<String, T> option : options.entrySet()) {
            if (option.getKey().equalsIgnoreCase(given)) {
                return option.getValue();
            }
        }
        throw Problem.invalid(path(key), "must be one of " + String.join(", ", new TreeSet<>(options.keySet())));
    }

    /** The constant whose name is given, in any letter case. */
    public <E extends Enum<E>> E choice(String key, E fallback) {
        var options = new HashMap<String, E>();
        for (E option : fallback.getDeclaringClass().getEnumConstants()) {
            options.put(option.name().toLowerCase(Locale.ROOT), option);
        }
        return choice(key, options, fallback);
    }

    /** Refuses a list, as read from the key, that is empty. */
    public <T> List<T> atLeastOne(String key, List<T> items) {
        if (items.isEmpty()) {
            throw Problem.invalid(path(key), "must have at least one item");
        }
        return items;
    }

    /** A nested object; an empty one when absent. */
    public JsonFields object(String key) {
        return of(has(key) ? raw(key) : Json.object(), path(key));
    }

    public List<JsonFields> objects(String key, int maxItems) {
        return list(key, maxItems, JsonFields::of);
    }

    /** Reads each item of a list, given with its path; empty when absent. */
    public <T> List<T> list(String key, int maxItems, BiFunction<JsonNode, String, T> reader) {
        if (!has(key)) {
            return List.of();
        }
        JsonNode items = raw(key);
        if (!items.isArray()) {
            throw Problem.invalid(path(key), "must be a list");
        }
        if (items.size() > maxItems) {
            throw Problem.invalid(path(key), "must have at most %d items".formatted(maxItems));
        }
        return IntStream.range(0, items.size())
                .mapToObj(i -> reader.apply(items.get(i), path(key) + "[" + i + "]"))
                .toList();
    }

    private static String asText(JsonNode value, String path, int maxLength) {
        if (!value.isString()) {
            throw Problem.invalid(path, "must be text");
        }
        if (value.asString().length() > maxLength) {
            throw Problem.invalid(path, "must be at most %d characters long".formatted(maxLength));
        }
        return InputText.repair(value.asString());
    }

    private String scalar(String key) {
        return raw(key).isValueNode() ? raw(key).asString().strip() : "";
    }

    private double numberOrNaN(String key) {
        String text = scalar(key);
        try {
            return text.length() > 100 ? Double.NaN : new BigDecimal(text).doubleValue();
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
