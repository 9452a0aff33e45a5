package dev.memgate.transfer;

import dev.memgate.limit.BudgetWait;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Page;
import dev.memgate.memory.Problem;
import dev.memgate.store.UpstreamNamespaces;
import dev.memgate.store.UpstreamNamespaces.Held;
import dev.memgate.store.UpstreamNamespaces.Place;
import dev.memgate.store.adopted.OldClientMarks;
import java.time.Instant;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Looks at the metadata of every document in a namespace. */
@Component
@RequiredArgsConstructor
class NamespaceSurveys {

    static final int MAX_DOCUMENTS = 20_000;

    /**
     * The documents, oldest first.
     *
     * @param checkedTo the last change before the survey began
     * @param whole whether nothing changed meanwhile, which could have moved a document past it unseen
     */
    record Survey(List<Held> documents, Instant checkedTo, boolean whole) {

        List<Held> project() {
            return documents.stream()
                    .filter(document -> !OldClientMarks.isPersonal(document))
                    .toList();
        }
    }

    private final UpstreamNamespaces namespaces;

    Mono<Survey> of(Place place) {
        Mono<Page<Held>> head = namespaces.lastChanged(place, 1).retryWhen(BudgetWait.RETRY);
        return head.flatMap(before -> {
            if (before.items().isEmpty()) {
                return Mono.error(Problem.inField(CallError.NOT_FOUND, "namespace", "holds no documents"));
            }
            if (before.total() > MAX_DOCUMENTS) {
                return Mono.error(Problem.inField(
                        CallError.TOO_LARGE, "namespace", "holds more than " + MAX_DOCUMENTS + " documents"));
            }
            return Flux.range(0, (int) (before.total() - 1) / UpstreamNamespaces.MAX_PAGE + 1)
                    .concatMap(page -> namespaces
                            .documents(place, page, UpstreamNamespaces.MAX_PAGE)
                            .retryWhen(BudgetWait.RETRY))
                    .flatMapIterable(Page::items)
                    .distinct(Held::id)
                    .collectList()
                    .zipWhen(
                            all -> head,
                            (all, after) -> new Survey(
                                    all,
                                    lastChange(before),
                                    all.size() == before.total()
                                            && after.total() == before.total()
                                            && lastChange(after).equals(lastChange(before))));
        });
    }

    private static Instant lastChange(Page<Held> head) {
        return head.items().isEmpty() ? Instant.MIN : head.items().get(0).updatedAt();
    }
}
