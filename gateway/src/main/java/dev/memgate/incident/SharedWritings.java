package dev.memgate.incident;

import dev.memgate.access.Investigator;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.PartBatches;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartState;
import dev.memgate.limit.BudgetWait;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Pools;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The text that one member has in shared pools, quarantined or not. It never opens a private side. */
@Component
@RequiredArgsConstructor
public class SharedWritings {

    private static final int DOCUMENTS_PER_READ = 100;

    /** The text is null if its store did not give it. */
    public record Writing(
            String documentId, String partId, @Nullable String text) {}

    record OnSide(long sideId, List<String> documents, List<String> replaced) {}

    private final DatabaseClient database;
    private final Pools pools;
    private final DocumentParts parts;
    private final DocumentReadings readings;

    /** The reader gives the investigator for a team's id, who goes on each document's exposure list. */
    public Flux<Writing> sharedBy(UUID memberId, Function<UUID, Mono<Investigator>> reader) {
        return database.sql("""
                        SELECT side_id, array_agg(DISTINCT document_id) AS documents,
                            coalesce(array_agg(DISTINCT document_id) FILTER (WHERE state IN ('DELETING', 'DELETED')), '{}') AS replaced
                        FROM part p WHERE member_id = :member AND (state NOT IN ('DELETING', 'DELETED')
                            OR EXISTS (SELECT FROM note_version WHERE document_id = p.document_id AND number = p.number))
                        GROUP BY side_id ORDER BY side_id""")
                .bind("member", memberId)
                .mapProperties(OnSide.class)
                .all()
                .collectList()
                .flatMapIterable(bySide -> bySide)
                .concatMap(written -> pools.find(written.sideId())
                        .filter(PoolSide::isShared)
                        .flatMapMany(side -> reader.apply(side.teamId())
                                .flatMapMany(by -> read(by, side, memberId, written.documents())
                                        .concatWith(readReplaced(by, side, memberId, written.replaced())))));
    }

    /** What was edited or superseded has left the store, and is still in its note's history. */
    private Flux<Writing> readReplaced(Investigator by, PoolSide side, UUID memberId, List<String> documentIds) {
        return Flux.fromIterable(documentIds)
                .concatMap(id -> readings.ofSharedVersions(by, side, id))
                .flatMapIterable(versions -> versions, 1)
                .filter(kept -> kept.version() > 0
                        && isRemovedPartOf(memberId, kept.write().part()))
                .map(kept -> new Writing(kept.documentId(), kept.write().part().id(), kept.text()));
    }

    private static boolean isRemovedPartOf(UUID memberId, PartEntry part) {
        return part.author().memberId().equals(memberId)
                && (part.state() == PartState.DELETING || part.state() == PartState.DELETED);
    }

    private Flux<Writing> read(Investigator by, PoolSide side, UUID memberId, List<String> documentIds) {
        return Flux.fromIterable(documentIds)
                .buffer(DOCUMENTS_PER_READ)
                .concatMap(ids -> parts.live(ids)
                        .filter(part -> part.author().memberId().equals(memberId))
                        .collectList())
                .flatMapIterable(PartBatches::of, 1)
                .concatMap(batch -> readings.ofSharedParts(by, side, batch).retryWhen(BudgetWait.RETRY))
                .flatMapIterable(pieces -> pieces, 1)
                .map(piece ->
                        new Writing(piece.part().documentId(), piece.part().id(), piece.text()));
    }
}
