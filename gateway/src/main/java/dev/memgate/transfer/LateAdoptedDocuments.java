package dev.memgate.transfer;

import dev.memgate.http.RequestIds;
import dev.memgate.ledger.AdoptedDocuments;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.limit.BudgetLane;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.Adoption;
import dev.memgate.pool.AdoptionTable;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.store.UpstreamNamespaces.Held;
import dev.memgate.team.ErasurePart;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Finds what old clients wrote to a person's namespaces after they were adopted. The ledger lacks those, so no purge would reach them. */
@Component
@RequiredArgsConstructor
public class LateAdoptedDocuments {

    private final AdoptionTable adoptions;
    private final UpstreamNamespaces namespaces;
    private final AdoptedDocuments ledger;

    /** Enters a page of them in the ledger. True only if every upstream answered, and there were none. */
    public Mono<Boolean> noneLeft(UUID personId) {
        return adoptions
                .ofMember(personId)
                .collectList()
                .flatMapIterable(all -> all)
                .concatMap(adoption -> noneLeft(personId, adoption))
                .reduce(true, Boolean::logicalAnd);
    }

    private Mono<Boolean> noneLeft(UUID personId, Adoption adoption) {
        PoolSide side = adoption.side();
        var place = new UpstreamNamespaces.Place(side.store(), side.namespace(), side.teamId(), BudgetLane.WRITE);
        var author = new PartAuthor(personId, adoption.id(), "adoption", side.store(), null, RequestIds.next());
        return namespaces
                .documents(place, 0, UpstreamNamespaces.MAX_PAGE)
                .onErrorComplete()
                .flatMap(page -> unknown(side, page.items()))
                .delayUntil(found -> ledger.enter(side, ErasurePart.LABEL, author, found))
                .map(List::isEmpty)
                .defaultIfEmpty(false);
    }

    private Mono<List<AdoptedDocuments.Found>> unknown(PoolSide side, List<Held> listed) {
        return ledger.partIds(side, listed.stream().map(Held::id).toList())
                .map(known -> listed.stream()
                        .filter(held -> !known.containsKey(held.id()))
                        .map(held -> new AdoptedDocuments.Found(
                                held.id(),
                                WriteKind.of(held.metadata()),
                                Metadata.EMPTY,
                                held.createdAt(),
                                held.updatedAt()))
                        .toList());
    }
}
