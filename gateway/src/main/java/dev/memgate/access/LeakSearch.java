package dev.memgate.access;

import dev.memgate.guard.LeakedValue;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.PartEntry;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.StoredPart;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/** A sweep's search for one value. It keeps its grants and the text to itself, and gives out only documents' ids. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class LeakSearch {

    private final LeakedValue value;
    private final List<ReadGrant> grants;

    public List<PoolSide> sides() {
        return grants.stream().map(ReadGrant::side).toList();
    }

    /** Starts on some documents of one of the sides, with what the ledger holds of them. */
    public Findings begin(PoolSide side, List<DocumentHistory> documents) {
        var findings = new Findings(grants.stream()
                .filter(grant -> grant.side().equals(side))
                .findAny()
                .orElseThrow());
        for (DocumentHistory history : documents) {
            DocumentEntry document = history.document();
            Stream<?> labels = Stream.of(
                            Stream.of(document.tag()),
                            Stream.ofNullable(document.customId()),
                            document.metadata().values().keySet().stream(),
                            document.metadata().values().values().stream())
                    .flatMap(some -> some);
            if (labels.anyMatch(label -> value.isIn(label.toString()))) {
                findings.found.add(document.id());
            }
            findings.discarded.addAll(history.discardedParts());
        }
        return findings;
    }

    /** Which of those documents hold the value, as {@link GuardedReader#scan} reads their parts in order. */
    @RequiredArgsConstructor(access = AccessLevel.PRIVATE)
    public final class Findings {

        final ReadGrant grant;
        private final Set<String> discarded = new HashSet<>();
        private final Set<String> found = new LinkedHashSet<>();
        private final Set<String> incomplete = new LinkedHashSet<>();
        private LeakedValue.Scan scan = value.new Scan();

        void read(List<PartEntry> batch, Map<String, StoredPart> held) {
            for (PartEntry part : batch) {
                StoredPart stored = held.get(part.id());
                scan = part.continues() ? scan : value.new Scan();
                if (stored != null && stored.content() != null) {
                    if (scan.findsIn(stored.content())) {
                        found.add(part.documentId());
                    }
                } else if (stored != null || (part.isLive() && !discarded.contains(part.id()))) {
                    incomplete.add(part.documentId());
                }
            }
        }

        void read(KeptText version) {
            if (value.isIn(version.text())) {
                found.add(version.documentId());
            }
        }

        /** For parts whose store refused to say anything of them. */
        public void missed(List<PartEntry> batch) {
            batch.forEach(part -> incomplete.add(part.documentId()));
        }

        public Set<String> found() {
            return found;
        }

        /** Those that may hold the value too, since some text that is or should be there could not be had. */
        public List<String> unread() {
            return incomplete.stream().filter(id -> !found.contains(id)).toList();
        }
    }
}
