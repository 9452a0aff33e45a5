package dev.memgate.capture;

import dev.memgate.call.Call;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.PartEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a client's second attempt at a write from a person who says the same thing again. */
final class RecentWrites {

    /** For a client that says it is retrying. Its attempts are a timeout of up to a minute apart. */
    private static final Duration RETRY_WINDOW = Duration.ofMinutes(10);

    /** For a first attempt that arrives after its own retry. */
    private static final Duration OVERTAKEN_WINDOW = Duration.ofMinutes(2);

    /** For a client that keeps no count, where only timing tells. */
    private static final Duration UNMARKED_WINDOW = Duration.ofSeconds(10);

    /** By retry key, the oldest first. */
    private final Map<String, List<PartEntry>> parts = new HashMap<>();

    private final Set<String> caughtUp = new HashSet<>();

    static Duration window(Call call) {
        Integer retryCount = call.incoming().retryCount();
        return retryCount == null ? UNMARKED_WINDOW : retryCount == 0 ? OVERTAKEN_WINDOW : RETRY_WINDOW;
    }

    void add(PartEntry part) {
        parts.computeIfAbsent(part.retryKey(), key -> new ArrayList<>()).add(part);
    }

    /** The id of the document that another attempt at this write was stored in, or null if the write is new. */
    @Nullable
    String repeatedBy(GrantedWrite write, DocumentEntry document, WritePlan plan, Instant arrivedAt) {
        if (write.hasClientKey()) {
            List<PartEntry> stored = parts.get(write.retryKey());
            return stored == null ? null : stored.get(0).documentId();
        }
        Integer retryCount = plan.call.incoming().retryCount();
        boolean first = retryCount != null && retryCount == 0;
        if (first && document.lastPart() > 0 && !document.lastFingerprint().equals(write.fingerprint())) {
            // The client has moved on since the retry, so this is somebody saying the same again.
            return null;
        }
        // A retry must not bring back what was deleted meanwhile, but any other write may be somebody saving it anew.
        List<PartEntry> same = parts.getOrDefault(write.retryKey(), List.of()).stream()
                .filter(part -> part.createdAt().isAfter(arrivedAt.minus(window(plan.call))))
                .filter(part -> part.isLive() || (retryCount != null && !first))
                .filter(part -> !first || (part.overtook() && !caughtUp.contains(part.id())))
                .toList();
        if (first) {
            same.forEach(part -> plan.caughtUp.add(part.id()));
            caughtUp.addAll(plan.caughtUp);
        }
        return same.isEmpty() ? null : same.get(same.size() - 1).documentId();
    }
}
