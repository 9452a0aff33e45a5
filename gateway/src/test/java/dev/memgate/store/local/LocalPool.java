package dev.memgate.store.local;

import static org.awaitility.Awaitility.await;

import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Sides;
import dev.memgate.store.OutgoingPart;
import dev.memgate.testing.Gateway;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import reactor.core.Disposable;

/** One new side of the shared gateway's local store. */
final class LocalPool {
    final PoolSide side = Sides.fresh(UUID.randomUUID(), "local");
    final LocalStoreReader store = Gateway.shared().bean(LocalStoreReader.class);
    final LocalStoreWriter intake = Gateway.shared().bean(LocalStoreWriter.class);

    private int written;

    static OutgoingPart part(String id, String content, Map<String, Object> metadata) {
        return new OutgoingPart(id, content, new Metadata(metadata), IngestOptions.NONE, null);
    }

    /** The parts are called p1, p2 and so on. */
    LocalPool with(String... notes) {
        Arrays.stream(notes).forEach(note -> with(note, Map.of(ProvenanceStamp.KIND, "NOTE")));
        return this;
    }

    LocalPool with(String content, Map<String, Object> metadata) {
        intake.add(side, List.of(part("p" + ++written, content, metadata))).block();
        return this;
    }

    List<SearchHit> search(String query) {
        return search(SearchRequest.plain(query, SearchRequest.Mode.HYBRID, 10, 0, MetadataFilter.NONE));
    }

    /** Waits for the side's vectors, which would otherwise change the scores at any moment. */
    List<SearchHit> search(SearchRequest search) {
        // A run goes on to what other tests have left, so it is ended as soon as this side is done.
        Disposable run =
                Gateway.shared().bean(LocalIndexing.class).embedWaiting().subscribe();
        try {
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> sql("SELECT 1 FROM local_vector WHERE signs IS NULL AND side_id = ? LIMIT 1")
                            .isEmpty());
        } finally {
            run.dispose();
        }
        return store.search(side, search).block();
    }

    List<String> texts(String query) {
        return search(query).stream().map(hit -> hit.passage().text()).toList();
    }

    double bestScore(String query) {
        return search(query).stream().mapToDouble(SearchHit::score).max().orElse(0);
    }

    Page<Passage> list(ListRequest listing) {
        return store.list(side, Passage.Kind.MEMORY, listing).block();
    }

    Profile profile(MetadataFilter filter) {
        return store.profile(side, filter, List.of()).block();
    }

    /** Leaves the chunks so far as they are before the model has read them. */
    LocalPool withoutVectors() {
        sql("DELETE FROM local_vector WHERE side_id = ?");
        return this;
    }

    /** The statement's one parameter is the side's id. */
    List<Map<String, Object>> sql(String statement) {
        return Gateway.shared().sql(statement, side.id());
    }

    /** What a plugin would put into a prompt. */
    List<String> shown(String query) {
        return search(query).stream()
                .filter(hit -> hit.score() >= SearchHit.WORTH_SHOWING)
                .map(hit -> hit.passage().text())
                .toList();
    }
}
