package dev.memgate.incident;

import dev.memgate.audit.AuditLog;
import dev.memgate.guard.TextInspection;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.pool.IncidentSides;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PoolSide;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Shows an investigator the text of one document, quarantined or not. */
@Component
@RequiredArgsConstructor
public class DocumentReadings {

    private static final int MAX_BATCHES = 8;

    private final IncidentSides sides;
    private final PartTexts texts;
    private final PrivateLooks looks;
    private final Policies policies;
    private final AuditLog audit;

    /** One part of a document. The text is null if its store did not give it. */
    public record Piece(String partId, @Nullable String text) {}

    /** A document's text, which is not complete if there is too much of it for one reply. */
    public record Reading(List<Piece> pieces, boolean complete) {}

    public Mono<Reading> ofShared(Investigator by, DocumentHistory history) {
        return sides.find(history.document().sideId())
                .filter(PoolSide::isShared)
                .switchIfEmpty(
                        Mono.error(
                                Problem.of(
                                        CallError.FORBIDDEN,
                                        "That document is private. Only an admin can read it, with a reason that its author is shown.")))
                .flatMap(side -> read(by, side, history));
    }

    public Mono<Reading> ofPrivate(Investigator by, DocumentHistory history, StatedReason reason) {
        return sides.find(history.document().sideId())
                .delayUntil(side -> looks.disclose(by, List.of(side), PrivateLooks.Kind.DOCUMENT, history.id(), reason))
                .flatMap(side -> read(by, side, history));
    }

    private Mono<Reading> read(Investigator by, PoolSide side, DocumentHistory history) {
        List<List<PartEntry>> batches = PartTexts.batches(history.liveParts());
        return policies.of(side.teamId())
                .flatMapMany(team -> Flux.fromIterable(batches)
                        .take(MAX_BATCHES)
                        .concatMap(batch -> texts.read(side, batch)
                                .publishOn(Schedulers.boundedElastic())
                                .flatMapIterable(found -> pieces(
                                        batch,
                                        found,
                                        new TextInspection(team.policy().guards())))))
                .collectList()
                .map(pieces -> new Reading(pieces, batches.size() <= MAX_BATCHES))
                .delayUntil(reading ->
                        audit.record(by.read("document.read", List.of(side), List.of(history.id()), List.of())));
    }

    private static List<Piece> pieces(List<PartEntry> batch, Map<String, String> found, TextInspection guards) {
        return batch.stream()
                .map(part -> {
                    String text = found.get(part.id());
                    return new Piece(part.id(), text == null ? null : guards.text(text));
                })
                .toList();
    }
}
