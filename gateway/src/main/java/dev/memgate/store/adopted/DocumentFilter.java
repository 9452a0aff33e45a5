package dev.memgate.store.adopted;

import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.ProvenanceStamp;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A filter taken apart: the ledger's documents that it names, of which the upstream knows nothing, and the rest. */
record DocumentFilter(Set<String> documentIds, MetadataFilter rest) {

    static DocumentFilter of(MetadataFilter filter) {
        Set<String> ids = new HashSet<>();
        List<MetadataFilter> rest = new ArrayList<>();
        for (MetadataFilter operand : filter instanceof MetadataFilter.All all ? all.operands() : List.of(filter)) {
            List<MetadataFilter> options =
                    operand instanceof MetadataFilter.Any any ? any.operands() : List.of(operand);
            List<String> named =
                    options.stream().flatMap(DocumentFilter::documentId).toList();
            if (named.size() == options.size()) {
                ids.addAll(named);
            } else {
                rest.add(operand);
            }
        }
        return new DocumentFilter(ids, MetadataFilter.all(rest));
    }

    boolean covers(Passage passage) {
        return documentIds.isEmpty() || documentIds.contains(passage.stamp(ProvenanceStamp.DOCUMENT));
    }

    private static Stream<String> documentId(MetadataFilter filter) {
        return filter instanceof MetadataFilter.Condition condition
                        && condition.key().equals(ProvenanceStamp.DOCUMENT)
                        && condition.operator() == MetadataFilter.Operator.EQ
                ? Stream.of(condition.value().toString())
                : Stream.empty();
    }
}
