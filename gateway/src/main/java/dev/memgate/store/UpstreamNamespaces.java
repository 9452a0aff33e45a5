package dev.memgate.store;

import dev.memgate.limit.BudgetLane;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.pool.PoolSide;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import reactor.core.publisher.Mono;

/** Reads what an upstream held before the gateway came. It checks no rights, so only access may ask it for text. */
public interface UpstreamNamespaces {

    int MAX_PAGE = 100;

    record Summary(String name, long documents, long memories, Instant updatedAt) {}

    /** A namespace, the team whose share of the upstream's budget pays for reading it, and whether an agent waits. */
    record Place(String upstream, String namespace, UUID teamId, BudgetLane lane) {

        public static Place of(PoolSide side) {
            return new Place(side.store(), side.namespace(), side.teamId(), BudgetLane.RECALL);
        }
    }

    /** A document under the upstream's own id, with its metadata as the upstream has it. */
    record Held(StoredPart body, Metadata metadata, Instant createdAt, Instant updatedAt) {

        public String id() {
            return body.id();
        }
    }

    /** Those whose name contains the text, the gateway's own among them. Pages count from 0. */
    Mono<Page<Summary>> list(String upstream, String text, int page);

    /** Oldest first, without content. */
    Mono<Page<Held>> documents(Place place, int page, int size);

    /** The same page. An upstream may leave out the content although it was asked for. */
    Mono<Page<Held>> documentsWithContent(Place place, int page, int size);

    /** The last changed first, without content. */
    Mono<Page<Held>> lastChanged(Place place, int size);

    /** With its content. Empty when there is no such document. */
    Mono<Held> document(Place place, String id);

    Mono<List<Passage>> passages(Place place, String documentId, Passage.Kind kind);
}
