package dev.memgate.settings;

import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.ResolvableType;

/** The variables that the settings records read. A map's keys, which the operator chooses, show as {@code <NAME>}. */
final class KnownVariables {

    private static final String ANY_NAME = "<NAME>";
    private static final int MAX_TYPOS = 3;

    private final Map<String, RecordComponent> components = new TreeMap<>();

    KnownVariables(Collection<Class<?>> records) {
        records.forEach(type -> add(prefix(type), type));
    }

    static String prefix(Class<?> record) {
        ConfigurationProperties annotation = record.getAnnotation(ConfigurationProperties.class);
        return annotation.value().isEmpty() ? annotation.prefix() : annotation.value();
    }

    /** Each variable's name, in order, with the record's component that reads it. */
    Map<String, RecordComponent> components() {
        return components;
    }

    boolean contains(String variable) {
        return components.keySet().stream().anyMatch(name -> variable.matches(name.replace(ANY_NAME, "[A-Z0-9]+")));
    }

    Optional<String> nearest(String variable) {
        if (variable.equals("MEMGATE_PORT")) {
            return Optional.of("SERVER_PORT");
        }
        return components.keySet().stream()
                .min(Comparator.comparingInt(name -> distance(name, variable)))
                .filter(name -> distance(name, variable) <= MAX_TYPOS);
    }

    private void add(String prefix, Class<?> record) {
        for (RecordComponent part : record.getRecordComponents()) {
            String property = prefix + "." + part.getName();
            if (part.getType().isRecord()) {
                add(property, part.getType());
            } else if (Map.class.isAssignableFrom(part.getType())) {
                add(
                        property + "." + ANY_NAME,
                        ResolvableType.forType(part.getGenericType())
                                .asMap()
                                .getGeneric(1)
                                .toClass());
            } else {
                components.put(EnvironmentVariables.nameOf(property), part);
            }
        }
    }

    /** Levenshtein distance. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replacing = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replacing, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[to.length()];
    }
}
