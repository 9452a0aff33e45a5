package dev.memgate.incident;

import dev.memgate.access.AccessRules;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.Investigation;
import dev.memgate.access.Investigations;
import dev.memgate.access.Investigator;
import dev.memgate.access.PrivateLooks;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.TextSpan;
import dev.memgate.audit.StatedReason;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.PartBatches;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Shows an investigator the text of one document part by part, quarantined or not. An admin is also shown what a legal hold preserves. */
@Component
@RequiredArgsConstructor
public class DocumentReadings {

    private static final int MAX_BATCHES = 16;

    /** One part of a document. The text is null if its store did not give it. */
    public record Piece(PartEntry part, @Nullable String text) {}

    /** A document's text, which is not complete if there is too much of it for one reply. */
    public record Reading(List<Piece> pieces, boolean complete) {}

    private final Pools pools;
    private final Investigations investigations;
    private final GuardedReader reader;

    public Mono<Reading> ofShared(Investigator by, DocumentHistory history) {
        return read(
                by,
                history,
                (investigation, sides) -> Mono.fromSupplier(() -> investigations.openShared(investigation, sides)));
    }

    public Mono<Reading> ofPrivate(Investigator by, DocumentHistory history, StatedReason reason) {
        var purpose = new PrivateLooks.Purpose(PrivateLooks.Kind.DOCUMENT, history.id(), reason);
        return read(by, history, (investigation, sides) -> investigations.lookInto(investigation, sides, purpose));
    }

    /** Some parts of one shared side. */
    Mono<List<Piece>> ofSharedParts(Investigator by, PoolSide side, List<PartEntry> parts) {
        return investigations.run(
                by,
                "document.read",
                investigation -> pieces(
                        investigation,
                        investigations.openShared(investigation, List.of(side)).get(0),
                        parts));
    }

    /** The versions that the ledger keeps of a shared note. Only an admin is given any. */
    Mono<List<KeptText>> ofSharedVersions(Investigator by, PoolSide side, String documentId) {
        return investigations.run(
                by,
                "document.read",
                investigation -> reader.preservedVersions(
                                investigations
                                        .openShared(investigation, List.of(side))
                                        .get(0),
                                documentId)
                        .collectList());
    }

    private Mono<Reading> read(
            Investigator by,
            DocumentHistory history,
            BiFunction<Investigation, List<PoolSide>, Mono<List<ReadGrant>>> open) {
        boolean withPreserved = history.held() && AccessRules.readPreserved(by).isGranted();
        List<List<PartEntry>> batches = PartBatches.of(
                withPreserved
                        ? history.parts().stream()
                                .filter(part -> part.state() != PartState.DELETED)
                                .toList()
                        : history.liveParts());
        List<PartEntry> parts =
                batches.stream().limit(MAX_BATCHES).flatMap(List::stream).toList();
        return investigations.run(
                by,
                "document.read",
                investigation -> pools.find(history.document().sideId())
                        .flatMap(side -> open.apply(investigation, List.of(side)))
                        .flatMap(grants -> pieces(investigation, grants.get(0), parts)
                                .flatMap(stored -> withPreserved
                                        ? withVersions(grants.get(0), history, stored)
                                        : Mono.just(stored)))
                        .map(pieces -> new Reading(pieces, batches.size() <= MAX_BATCHES)));
    }

    /** Adds the earlier versions of a note that only the ledger has. */
    private Mono<List<Piece>> withVersions(ReadGrant grant, DocumentHistory history, List<Piece> stored) {
        return reader.preservedVersions(grant, history.id())
                .filter(kept -> stored.stream().noneMatch(piece -> piece.part().number() == kept.version()))
                .sort(Comparator.comparingInt(KeptText::version))
                .map(kept -> new Piece(kept.write().part(), kept.text()))
                .concatWith(Flux.fromIterable(stored))
                .collectSortedList(Comparator.comparingInt(piece -> piece.part().number()));
    }

    private Mono<List<Piece>> pieces(Investigation investigation, ReadGrant grant, List<PartEntry> parts) {
        return reader.spans(
                        investigation,
                        parts.stream()
                                .map(part -> new TextSpan(grant, List.of(part), true))
                                .toList())
                .map(shown -> IntStream.range(0, parts.size())
                        .mapToObj(i -> new Piece(parts.get(i), shown.get(i).text()))
                        .toList());
    }
}
