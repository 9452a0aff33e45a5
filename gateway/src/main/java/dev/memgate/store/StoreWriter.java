package dev.memgate.store;

import dev.memgate.memory.UploadedFile;
import dev.memgate.pool.PoolSide;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Changes one side of a pool. Every method is safe to repeat, since the outbox retries whatever was not confirmed. */
public interface StoreWriter {

    enum Outcome {
        DONE,
        MISSING,
        /** The store is still processing the part and wants to be asked again later. */
        BUSY
    }

    /** Stores at most 100 text parts that agree on {@code searchOnly} and {@code instant}, in order. */
    Mono<Void> add(PoolSide side, List<OutgoingPart> parts);

    /** Whether {@link #upload} would take this file, so that a call can be refused before it is acknowledged. */
    default boolean accepts(UploadedFile upload) {
        return true;
    }

    /**
     * Stores a part that is a file.
     *
     * @param again whether an earlier attempt may have arrived
     * @return the id by which this store knows the part
     */
    Mono<String> upload(PoolSide side, OutgoingPart part, boolean again);

    /** The id of an upload whose reply was lost. Empty if the store does not show it, or knows it by the part's id. */
    default Mono<String> findUpload(PoolSide side, String partId) {
        return Mono.empty();
    }

    /** Replaces the metadata and date of a stored part. */
    Mono<Outcome> relabel(PoolSide side, String storeId, OutgoingPart part);

    /** Deletes at most 100 parts and all that came from them, giving an outcome for each id. */
    Mono<Map<String, Outcome>> remove(PoolSide side, List<String> storeIds);

    /** Marks at most 100 memories as forgotten, ignoring ids that it does not have. */
    Mono<Void> forget(PoolSide side, List<String> memoryIds);

    /** How far processing has come for those of at most 100 parts that the store has. Background work. */
    Mono<List<StoredPart>> receipts(PoolSide side, List<String> partIds);

    /** The store's copy of a part's text, if it has one. It is only for queueing the part again, and is shown to nobody. */
    Mono<String> copyToRequeue(PoolSide side, String partId);
}
