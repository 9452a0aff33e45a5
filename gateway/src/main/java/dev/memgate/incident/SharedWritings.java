package dev.memgate.incident;

import dev.memgate.access.Investigator;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.PartBatches;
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

    record OnSide(long sideId, List<String> documents) {}

    private final DatabaseClient database;
    private final Pools pools;
    private final DocumentParts parts;
    private final DocumentReadings readings;

    /** The reader gives the investigator for a team's id, who goes on each document's exposure list. */
    public Flux<Writing> sharedBy(UUID memberId, Function<UUID, Mono<Investigator>> reader) {
        return database.sql("""
                        SELECT side_id, array_agg(DISTINCT document_id) AS documents FROM part
                        WHERE member_id = :member AND state NOT IN ('DELETING', 'DELETED')
                        GROUP BY side_id ORDER BY side_id""")
                .bind("member", memberId)
                .mapProperties(OnSide.class)
                .all()
                .collectList()
                .flatMapIterable(bySide -> bySide)
                .concatMap(written -> pools.find(written.sideId())
                        .filter(PoolSide::isShared)
                        .zipWhen(side -> reader.apply(side.teamId()))
                        .flatMapMany(both -> read(both.getT2(), both.getT1(), memberId, written.documents())));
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
