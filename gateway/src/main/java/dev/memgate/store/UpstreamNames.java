package dev.memgate.store;

import dev.memgate.memory.Problem;
import dev.memgate.pool.StoreNames;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The names of the Supermemory upstreams that have a key. */
public record UpstreamNames(Set<String> values) implements StoreNames {

    @Override
    public Set<String> names() {
        var all = new TreeSet<>(values);
        all.addAll(List.of(DEFAULT, LOCAL));
        return all;
    }

    @Override
    public String forNewPool(String name) {
        return name.equals(DEFAULT) && !values.contains(DEFAULT) ? LOCAL : name;
    }

    /** The one that a request's field {@code upstream} names, or with null the default. Throws unless it has a key. */
    public String chosen(@Nullable String given) {
        String name = given == null ? DEFAULT : given.strip().toLowerCase(Locale.ROOT);
        if (!values.contains(name)) {
            throw Problem.invalid("upstream", "must name a Supermemory upstream whose key is configured");
        }
        return name;
    }
}
