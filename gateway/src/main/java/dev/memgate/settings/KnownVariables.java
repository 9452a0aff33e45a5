package dev.memgate.settings;

import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.ResolvableType;

/** The variables that the settings records read. A map's keys, which the operator chooses, show as {@code <NAME>}. */
final class KnownVariables {

    private static final String ANY_NAME = "<NAME>";
    private static final int MAX_TYPOS = 3;

    private final Set<String> names = new TreeSet<>();

    KnownVariables(Collection<Class<?>> records) {
        records.forEach(type -> add(prefix(type), ResolvableType.forClass(type)));
    }

    static String prefix(Class<?> record) {
        ConfigurationProperties annotation = record.getAnnotation(ConfigurationProperties.class);
        return annotation.value().isEmpty() ? annotation.prefix() : annotation.value();
    }

    Set<String> names() {
        return names;
    }

    boolean contains(String variable) {
        return names.stream().anyMatch(name -> variable.matches(name.replace(ANY_NAME, "[A-Z0-9]+")));
    }

    Optional<String> nearest(String variable) {
        if (variable.equals("MEMGATE_PORT")) {
            return Optional.of("SERVER_PORT");
        }
        return names.stream()
                .min(Comparator.comparingInt(name -> distance(name, variable)))
                .filter(name -> distance(name, variable) <= MAX_TYPOS);
    }

    private void add(String property, ResolvableType type) {
        if (type.toClass().isRecord()) {
            for (RecordComponent part : type.toClass().getRecordComponents()) {
                add(property + "." + part.getName(), ResolvableType.forType(part.getGenericType()));
            }
        } else if (Map.class.isAssignableFrom(type.toClass())) {
            add(property + "." + ANY_NAME, type.asMap().getGeneric(1));
        } else {
            names.add(EnvironmentVariables.nameOf(property));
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
