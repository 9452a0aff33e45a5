package dev.memgate.incident;

import static java.util.Objects.requireNonNull;

import dev.memgate.ledger.PartEntry;
import dev.memgate.outbox.Outbox;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.StoredPart;
import dev.memgate.store.Stores;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Fetches the text of parts, past every cache and quarantine: from the outbox before delivery, from the store after. */
@Component
@RequiredArgsConstructor
class PartTexts {

    private static final int PARTS_PER_CALL = 100;
    private static final int BYTES_PER_CALL = 4 * 1024 * 1024;

    private final Outbox outbox;
    private final Stores stores;

    /** The parts in order, in groups that one call to a store can carry. */
    static List<List<PartEntry>> batches(List<PartEntry> parts) {
        List<List<PartEntry>> batches = new ArrayList<>();
        List<PartEntry> batch = new ArrayList<>();
        long bytes = 0;
        for (PartEntry part : parts) {
            if (batches.isEmpty() || batch.size() == PARTS_PER_CALL || bytes + part.bytes() > BYTES_PER_CALL) {
                batch = new ArrayList<>();
                batches.add(batch);
                bytes = 0;
            }
            batch.add(part);
            bytes += part.bytes();
        }
        return batches;
    }

    /** Texts by part id, for those that can be had. The outbox is asked first, so that none slips between the two. */
    Mono<Map<String, String>> read(PoolSide side, List<PartEntry> batch) {
        return outbox.waiting(side, batch).flatMap(waiting -> {
            Map<String, String> texts = new HashMap<>();
            waiting.forEach((id, part) -> texts.put(id, part.content()));
            List<String> delivered = batch.stream()
                    .map(PartEntry::id)
                    .filter(id -> !texts.containsKey(id))
                    .toList();
            return (delivered.isEmpty()
                            ? Mono.<List<StoredPart>>empty()
                            : stores.reader(side).parts(side, delivered, true))
                    .flatMapIterable(parts -> parts)
                    .filter(part -> part.content() != null)
                    .doOnNext(part -> texts.put(part.id(), requireNonNull(part.content())))
                    .then(Mono.just(texts));
        });
    }
}
