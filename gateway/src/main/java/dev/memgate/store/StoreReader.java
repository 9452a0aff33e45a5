package dev.memgate.store;

import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import java.util.List;
import reactor.core.publisher.Mono;

/** Reads one side of a pool. Implementations fail with a {@link dev.memgate.memory.Problem}. */
public interface StoreReader {

    /** The best hits first, each with its source document where that is known. */
    Mono<List<SearchHit>> search(PoolSide side, SearchRequest search);

    /** An empty list of buckets asks for all of them. */
    Mono<Profile> profile(PoolSide side, MetadataFilter filter, List<String> buckets);

    Mono<Page<Passage>> list(PoolSide side, Passage.Kind kind, ListRequest listing);

    /** One memory, forgotten or not, with its source; empty when this side has none with that id. */
    Mono<Passage> memory(PoolSide side, String id, boolean includeRelated);

    /** The memories, at most 100, that a request to forget everything about the query would cover. Changes nothing. */
    Mono<List<Profile.Fact>> matching(PoolSide side, String query);

    /** Those of at most 100 parts that the store has, in any order. */
    Mono<List<StoredPart>> parts(PoolSide side, List<String> partIds, boolean includeContent);
}
