package dev.memgate.incident;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.ChangeGrants;
import dev.memgate.database.AfterTransaction;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.LedgerErasure;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.IngestOptions;
import dev.memgate.outbox.Outbox;
import dev.memgate.store.OutgoingPart;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Takes an erased person's CLI, machine and source off the writes that stay, in the ledger and in their store. */
@Component
@RequiredArgsConstructor
public class PartAnonymiser {
    private final LedgerErasure labels;
    private final LedgerWriter ledger;
    private final DocumentParts parts;
    private final ChangeGrants sides;
    private final Outbox outbox;

    /** Anonymises the member's next parts, and gives whether there were any. Needs a transaction. */
    public Mono<Boolean> next(UUID memberId, int limit) {
        return labels.labelledParts(memberId, limit).collectList().flatMap(partIds -> anonymise(memberId, partIds));
    }

    private Mono<Boolean> anonymise(UUID memberId, List<String> partIds) {
        List<String> documentIds = partIds.stream()
                .map(id -> requireNonNull(PartEntry.documentOf(id)))
                .toList();
        Mono<List<String>> stripped = labels.removeLabels(memberId, partIds).collectList();
        return ledger.lock(documentIds)
                .collectMap(DocumentEntry::id)
                .flatMap(locked -> stripped.flatMap(ids -> restamp(locked, ids)));
    }

    private Mono<Boolean> restamp(Map<String, DocumentEntry> documents, List<String> partIds) {
        return parts.live(documents.keySet())
                .filter(part -> partIds.contains(part.id()))
                .collectList()
                .delayUntil(found -> Flux.fromIterable(found)
                        .concatMap(part -> restamp(requireNonNull(documents.get(part.documentId())), part)))
                .map(found -> !found.isEmpty());
    }

    private Mono<Void> restamp(DocumentEntry document, PartEntry part) {
        var stamped = OutgoingPart.labelsOf(part, document, IngestOptions.NONE);
        return sides.forUpkeep(part.sideId())
                .flatMap(grant -> outbox.relabel(grant, stamped)
                        .then(AfterTransaction.run(() -> outbox.committed(grant.side()))));
    }
}
