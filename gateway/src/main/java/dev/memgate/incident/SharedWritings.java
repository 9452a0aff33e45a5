package dev.memgate.incident;

import static java.util.Objects.requireNonNull;

import dev.memgate.audit.AuditLog;
import dev.memgate.database.SqlColumns;
import dev.memgate.guard.TextInspection;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.Problem;
import dev.memgate.pool.IncidentSides;
import dev.memgate.pool.Policies;
import dev.memgate.pool.PoolSide;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** The text that one member has in shared pools, quarantined or not. It never opens a private side. */
@Component
@RequiredArgsConstructor
public class SharedWritings {
    private static final int DOCUMENTS_PER_READ = 100;

    /** The upstream's budget is by the minute. */
    private static final Retry WAIT_FOR_BUDGET = Retry.fixedDelay(15, Duration.ofSeconds(5))
            .filter(failure ->
                    failure instanceof Problem problem && problem.error().status() == 429)
            .onRetryExhaustedThrow((spec, last) -> last.failure());

    /** The text is null if its store did not give it. */
    public record Writing(
            String documentId, String partId, @Nullable String text) {}

    private record Shelf(long sideId, List<String> documentIds) {}

    private final DatabaseClient database;
    private final IncidentSides sides;
    private final DocumentHistories histories;
    private final PartTexts texts;
    private final Policies policies;
    private final AuditLog audit;

    /** The reader gives the investigator for a team's id, who goes on each document's exposure list. */
    public Flux<Writing> sharedBy(UUID memberId, Function<UUID, Mono<Investigator>> reader) {
        return database.sql("""
                        SELECT side_id, array_agg(DISTINCT document_id) AS documents FROM part
                        WHERE member_id = :member AND state NOT IN ('DELETING', 'DELETED')
                        GROUP BY side_id ORDER BY side_id""")
                .bind("member", memberId)
                .map(row -> new Shelf(
                        SqlColumns.number(row, "side_id"),
                        List.of(requireNonNull(row.get("documents", String[].class)))))
                .all()
                .collectList()
                .flatMapIterable(shelves -> shelves)
                .concatMap(shelf -> sides.find(shelf.sideId())
                        .filter(PoolSide::isShared)
                        .flatMapMany(side -> reader.apply(side.teamId())
                                .flatMapMany(by -> Flux.fromIterable(shelf.documentIds())
                                        .buffer(DOCUMENTS_PER_READ)
                                        .concatMap(histories::find)
                                        .flatMapIterable(found -> PartTexts.batches(partsBy(memberId, found)), 1)
                                        .concatMap(batch -> read(by, side, batch)))));
    }

    private static List<PartEntry> partsBy(UUID memberId, List<DocumentHistory> documents) {
        return documents.stream()
                .flatMap(document -> document.liveParts().stream())
                .filter(part -> part.author().memberId().equals(memberId))
                .toList();
    }

    private Flux<Writing> read(Investigator by, PoolSide side, List<PartEntry> batch) {
        List<String> ids = batch.stream().map(PartEntry::documentId).distinct().toList();
        return Mono.defer(() -> texts.read(side, batch))
                .retryWhen(WAIT_FOR_BUDGET)
                .delayUntil(found -> audit.record(by.read("document.read", List.of(side), ids, List.of())))
                .zipWith(policies.of(side.teamId()))
                .publishOn(Schedulers.boundedElastic())
                .map(both -> {
                    var guards = new TextInspection(both.getT2().policy().guards());
                    return batch.stream()
                            .map(part -> {
                                String text = both.getT1().get(part.id());
                                return new Writing(
                                        part.documentId(), part.id(), text == null ? null : guards.text(text));
                            })
                            .toList();
                })
                .flatMapIterable(writings -> writings);
    }
}
