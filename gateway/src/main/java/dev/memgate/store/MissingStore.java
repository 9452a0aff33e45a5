package dev.memgate.store;

import dev.memgate.memory.CallError;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Stands in for a store that has left the configuration while pools still live on it. */
final class MissingStore implements StoreReader, StoreWriter {

    @Override
    public Mono<List<SearchHit>> search(PoolSide side, SearchRequest search) {
        return missing(side);
    }

    @Override
    public Mono<Profile> profile(PoolSide side, MetadataFilter filter, List<String> buckets) {
        return missing(side);
    }

    @Override
    public Mono<Page<Passage>> list(PoolSide side, Passage.Kind kind, ListRequest listing) {
        return missing(side);
    }

    @Override
    public Mono<Passage> memory(PoolSide side, String id, boolean includeRelated) {
        return missing(side);
    }

    @Override
    public Mono<List<Profile.Fact>> matching(PoolSide side, String query) {
        return missing(side);
    }

    @Override
    public Mono<List<StoredPart>> parts(PoolSide side, List<String> partIds, boolean includeContent) {
        return missing(side);
    }

    @Override
    public Mono<Void> add(PoolSide side, List<OutgoingPart> parts) {
        return missing(side);
    }

    @Override
    public Mono<String> upload(PoolSide side, OutgoingPart part, boolean again) {
        return missing(side);
    }

    @Override
    public Mono<Outcome> relabel(PoolSide side, String storeId, OutgoingPart part) {
        return missing(side);
    }

    @Override
    public Mono<Map<String, Outcome>> remove(PoolSide side, List<String> storeIds) {
        return missing(side);
    }

    @Override
    public Mono<Void> forget(PoolSide side, List<String> memoryIds) {
        return missing(side);
    }

    @Override
    public Mono<List<StoredPart>> receipts(PoolSide side, List<String> partIds) {
        return missing(side);
    }

    @Override
    public Mono<String> copyToRequeue(PoolSide side, String partId) {
        return missing(side);
    }

    private static <T> Mono<T> missing(PoolSide side) {
        return Mono.error(Problem.of(
                CallError.STORE_NOT_CONFIGURED,
                "This pool lives on the store \"%s\", which is not configured.".formatted(side.store())));
    }
}
