package dev.memgate.memory;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a pool knows without being asked: lasting facts, recent ones, and those of named buckets. */
public record Profile(List<Fact> lasting, List<Fact> recent, Map<String, List<Fact>> buckets) {

    public static final Profile EMPTY = new Profile(List.of(), List.of(), Map.of());

    /** One statement, with the id of the part that it came from where the store says. */
    public record Fact(String id, String text, @Nullable String partId) {

        public Passage toPassage() {
            Metadata stamp = partId == null ? Metadata.EMPTY : new Metadata(Map.of(ProvenanceStamp.PART, partId));
            return new Passage(
                    id,
                    Passage.Kind.MEMORY,
                    text,
                    stamp,
                    0,
                    Passage.Traits.PLAIN,
                    Instant.EPOCH,
                    Instant.EPOCH,
                    null,
                    List.of());
        }
    }

    /** With each section replaced. */
    public Profile map(UnaryOperator<List<Fact>> change) {
        Map<String, List<Fact>> changed = new LinkedHashMap<>();
        buckets.forEach((name, facts) -> changed.put(name, change.apply(facts)));
        return new Profile(change.apply(lasting), change.apply(recent), changed);
    }
}
