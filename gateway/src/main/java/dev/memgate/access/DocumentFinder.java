package dev.memgate.access;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.CallError;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Pools;
import dev.memgate.pool.WriteGrant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the documents that a call names by id. One that the caller may not read looks like one that is not there. */
@Component
@RequiredArgsConstructor
public class DocumentFinder {

    public record Target(DocumentEntry document, ReadGrant view) {}

    private final VisibleDocuments documents;
    private final ReadableSides views;
    private final Pools pools;
    private final TextGuard guard;

    public Mono<Target> one(Call call, @Nullable String tag, String id) {
        return candidates(call, tag, List.of(id)).map(found -> only(found.getOrDefault(id, List.of())));
    }

    /**
     * For each id, the document with that id, or else the caller's own with that custom id.
     *
     * @param tag where the dialect names one, the document must lie in its pools
     */
    public Mono<Map<String, List<Target>>> candidates(Call call, @Nullable String tag, Collection<String> ids) {
        Map<String, String> screened = new HashMap<>();
        ids.forEach(id -> screened.put(id, guard.name(id)));
        Mono<List<DocumentEntry>> named =
                documents.named(call.caller(), screened.values()).collectList();
        Flux<Target> targets = tag == null
                ? named.flatMapIterable(found -> found)
                        .concatMap(document -> views.byId(call, document.sideId(), document.tag())
                                .map(view -> new Target(document, view)))
                : views.select(call, List.of(tag), MetadataFilter.NONE)
                        .zipWhen(selection -> named, DocumentFinder::within)
                        .flatMapIterable(found -> found);
        return targets.collectList().map(found -> {
            Map<String, List<Target>> byName = new HashMap<>();
            screened.forEach((id, name) -> byName.put(id, matching(call, found, name)));
            return byName;
        });
    }

    public static Target only(List<Target> candidates) {
        if (candidates.isEmpty()) {
            throw notFound();
        }
        if (candidates.size() > 1) {
            throw Problem.of(CallError.AMBIGUOUS_ID, "You have more than one document with that custom id.");
        }
        return candidates.get(0);
    }

    public static Problem notFound() {
        return Problem.of(CallError.NOT_FOUND, "Document not found.");
    }

    /** Throws unless the caller may change what this author wrote there. */
    public WriteGrant grant(Call call, ReadGrant view, @Nullable UUID author) {
        return pools.forChanging(call.caller(), view.side(), author).orElseThrow(DocumentFinder::notYours);
    }

    public static Problem notYours() {
        return Problem.of(CallError.FORBIDDEN, "In a shared pool, members change what they wrote and owners the rest.");
    }

    private static List<Target> within(ReadableSides.Selection selection, List<DocumentEntry> documents) {
        return documents.stream()
                .flatMap(document -> selection.views().stream()
                        .filter(view -> view.side().id() == document.sideId())
                        .map(view -> new Target(document, view)))
                .toList();
    }

    private static List<Target> matching(Call call, List<Target> found, String name) {
        List<Target> byId = found.stream()
                .filter(target -> target.document().id().equals(name))
                .toList();
        return !byId.isEmpty()
                ? byId
                : found.stream()
                        .filter(target -> name.equals(target.document().customId())
                                && target.document()
                                        .memberId()
                                        .equals(call.caller().memberId()))
                        .toList();
    }
}
