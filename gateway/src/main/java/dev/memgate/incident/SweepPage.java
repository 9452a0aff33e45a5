package dev.memgate.incident;

import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.PartEntry;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Looks for a value in some documents of one side, as their parts' text comes in. */
final class SweepPage {

    private final LeakedValue value;
    private final Set<String> found = new LinkedHashSet<>();
    private final Set<String> incomplete = new LinkedHashSet<>();
    private LeakedValue.Scan scan;

    /** Starts with what the ledger holds of them. */
    SweepPage(LeakedValue value, List<DocumentHistory> documents) {
        this.value = value;
        this.scan = value.new Scan();
        for (DocumentHistory history : documents) {
            DocumentEntry document = history.document();
            Stream<?> labels = Stream.of(
                            Stream.of(document.tag()),
                            Stream.ofNullable(document.customId()),
                            document.metadata().values().keySet().stream(),
                            document.metadata().values().values().stream())
                    .flatMap(some -> some);
            if (labels.anyMatch(label -> value.isIn(label.toString()))) {
                found.add(document.id());
            }
        }
    }

    /** Takes the documents' parts in order, a batch at a time. */
    void read(List<PartEntry> batch, Map<String, String> texts) {
        for (PartEntry part : batch) {
            String text = texts.get(part.id());
            if (!part.continues()) {
                scan = value.new Scan();
            }
            if (text == null) {
                incomplete.add(part.documentId());
            } else if (scan.findsIn(text)) {
                found.add(part.documentId());
            }
        }
    }

    Set<String> found() {
        return found;
    }

    List<String> unread() {
        return incomplete.stream().filter(id -> !found.contains(id)).toList();
    }
}
