package dev.memgate.memory;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Flat metadata. Clients' values are strings, numbers, booleans and lists of strings. */
public record Metadata(Map<String, Object> values) {

    public static final Metadata EMPTY = new Metadata(Map.of());

    public Metadata {
        // One entry has no order to keep, and this form is a tenth of the size.
        values = values.size() < 2 ? Map.copyOf(values) : Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    public @Nullable String text(String key) {
        return values.get(key) instanceof String text ? text : null;
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    /** Whether the value is this word, in any letter case. */
    public boolean says(String key, String word) {
        return values.get(key) instanceof String text && text.strip().equalsIgnoreCase(word);
    }

    /** The characters in its keys and values. */
    public long length() {
        long length = 0;
        for (Map.Entry<String, Object> entry : values.entrySet()) {
            length += entry.getKey().length() + length(entry.getValue());
        }
        return length;
    }

    private static long length(@Nullable Object value) {
        return value instanceof List<?> items
                ? items.size() + items.stream().mapToLong(Metadata::length).sum()
                : String.valueOf(value).length();
    }

    /** Merged by key, with the newer value winning. */
    public Metadata with(Metadata newer) {
        var merged = new LinkedHashMap<>(values);
        merged.putAll(newer.values);
        return new Metadata(merged);
    }

    public Metadata without(Predicate<String> unwantedKey) {
        for (String key : values.keySet()) {
            if (unwantedKey.test(key)) {
                var kept = new LinkedHashMap<>(values);
                kept.keySet().removeIf(unwantedKey);
                return new Metadata(kept);
            }
        }
        return this;
    }

    /** With each entry replaced. Where two get the same key, the later wins. */
    public Metadata map(BiFunction<String, Object, Map.Entry<String, Object>> change) {
        var changed = new LinkedHashMap<String, Object>();
        boolean same = true;
        for (Map.Entry<String, Object> before : values.entrySet()) {
            Map.Entry<String, Object> after = change.apply(before.getKey(), before.getValue());
            changed.put(after.getKey(), after.getValue());
            same &= after.equals(before);
        }
        return same ? this : new Metadata(changed);
    }
}
