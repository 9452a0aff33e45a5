package dev.memgate.outbox;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.input.Json;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.PartReceipts;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.UploadedFile;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.WriteGrant;
import dev.memgate.store.OutgoingPart;
import dev.memgate.store.Stores;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.node.ArrayNode;

/**
 * Queues changes. The methods that take a grant belong in the transaction that records the change in the ledger and
 * the audit log, with its documents locked; {@link #committed} follows that transaction.
 */
@Component
@RequiredArgsConstructor
public class Outbox {

    /** Above this, encryption leaves the event loop. */
    private static final int LARGE_TEXT = 64 * 1024;

    private static final int ROWS_AT_ONCE = 100;
    private static final int MAX_OWN_REMOVALS = 500;

    public record Addition(WriteGrant grant, OutgoingPart part) {}

    private record Row(
            PoolSide side,
            OutboxOperation operation,
            OutgoingPart part,
            @Nullable Integer batch) {}

    private final DatabaseClient database;
    private final OutboxPayloads payloads;
    private final PartReceipts receipts;
    private final HeldRemovals held;
    private final ChangeFeed feed;
    private final DeliveryLoop deliveryLoop;
    private final Stores stores;
    private final Clock clock;

    /** Whether the store takes this kind of file, so that one which it cannot is refused rather than queued. */
    public boolean accepts(WriteGrant grant, UploadedFile upload) {
        return stores.writer(grant.side()).accepts(upload);
    }

    /** They will be delivered in this order. */
    public Mono<Void> add(List<Addition> additions) {
        return queue(additions.stream()
                .map(each -> adding(each.grant.side(), each.part))
                .toList());
    }

    /** With no grant, for a part that the side already had in its former store. */
    Mono<Void> add(PoolSide side, OutgoingPart part) {
        return queue(List.of(adding(side, part)));
    }

    private static Row adding(PoolSide side, OutgoingPart part) {
        if (part.upload() != null) {
            return new Row(side, OutboxOperation.UPLOAD, part, null);
        }
        IngestOptions options = part.options();
        return new Row(side, OutboxOperation.ADD, part, (options.searchOnly() ? 1 : 0) + (options.instant() ? 2 : 0));
    }

    /** Gives a part the metadata and date of this one, whose content is ignored. */
    public Mono<Void> relabel(WriteGrant grant, OutgoingPart part) {
        return queue(List.of(new Row(grant.side(), OutboxOperation.RELABEL, part, null)));
    }

    /**
     * Deletes parts. Text that is still queued is dropped, so no replay can bring it back, and the store is asked
     * only about parts that may have reached it. Parts under a legal hold are only hidden. */
    public Mono<Void> remove(WriteGrant grant, List<PartEntry> parts) {
        if (parts.isEmpty()) {
            return Mono.empty();
        }
        return held.putOffParts(parts.stream().map(PartEntry::id).toList())
                .flatMap(kept -> removeNow(
                                grant,
                                parts.stream()
                                        .filter(part -> !kept.contains(part.id()))
                                        .toList())
                        .then(kept.isEmpty() ? Mono.empty() : receipts.deleting(kept)));
    }

    /** How many more removals the gateway's own work may queue for a team, so that it never fills the backlog that captures need. Empty if none. */
    public Mono<Integer> roomForRemovals(UUID teamId, Policy.Limits limits) {
        return database.sql(
                        "SELECT count(*)::integer FROM outbox WHERE team_id = :team AND operation IN ('REMOVE', 'FORGET') AND dead_reason IS NULL")
                .bind("team", teamId)
                .mapValue(Integer.class)
                .one()
                .map(queued -> Math.min(MAX_OWN_REMOVALS, (limits.backlog() + 1) / 2) - queued)
                .filter(room -> room > 0);
    }

    private Mono<Void> removeNow(WriteGrant grant, List<PartEntry> parts) {
        if (parts.isEmpty()) {
            return Mono.empty();
        }

        Flux<QueuedChange> withdrawn = database.sql("""
                        DELETE FROM outbox WHERE id IN (
                            SELECT id FROM outbox WHERE document_id = ANY(:documents) AND target = ANY(:parts) ORDER BY id FOR UPDATE)
                        RETURNING\s""" + QueuedChange.COLUMNS)
                .bindValues(idsOf(parts))
                .map(QueuedChange::read)
                .all();
        return withdrawn
                .filter(change -> change.operation().carriesText() && change.sentAt() == null)
                .map(QueuedChange::target)
                .collect(Collectors.toSet())
                .flatMap(neverSent -> {
                    var sent = new ArrayList<>(parts.stream().map(PartEntry::id).toList());
                    sent.removeAll(neverSent);
                    return receipts.deleted(neverSent)
                            .then(queueRemovals(grant.side(), sent))
                            .then(receipts.deleting(sent));
                });
    }

    /** Under a legal hold the store is told only later. */
    public Mono<Void> forget(WriteGrant grant, List<String> memoryIds) {
        return held.putOffMemories(grant.side(), memoryIds)
                .flatMap(kept -> forgetNow(
                        grant,
                        memoryIds.stream().filter(id -> !kept.contains(id)).toList()));
    }

    private Mono<Void> forgetNow(WriteGrant grant, List<String> memoryIds) {
        return database.sql("""
                        INSERT INTO outbox (team_id, side_id, operation, target, batch, created_at, due_at)
                        SELECT :team, :side, 'FORGET', id, 0, :now, :now FROM unnest(:ids) id""")
                .bindValues(common(grant.side()))
                .bind("ids", SqlParameters.texts(memoryIds))
                .then();
    }

    /** Tells the caches and the delivery loop that the side has changed. */
    public void committed(PoolSide side) {
        feed.hint(ChangeTopic.SIDE_CONTENTS, side.id());
        deliveryLoop.announce(side);
    }

    /** Those of the parts whose text is still here, by id. */
    public Mono<Map<String, OutgoingPart>> waiting(PoolSide side, List<PartEntry> parts) {
        if (parts.isEmpty()) {
            return Mono.just(Map.of());
        }
        return database.sql("SELECT target, payload FROM outbox WHERE side_id = :side AND document_id = ANY(:documents)"
                        + " AND target = ANY(:parts) AND payload IS NOT NULL AND operation IN ('ADD', 'REPLACE')")
                .bind("side", side.id())
                .bindValues(idsOf(parts))
                .map(row -> Map.entry(SqlColumns.text(row, "target"), requireNonNull(row.get("payload", byte[].class))))
                .all()
                .publishOn(Schedulers.boundedElastic())
                .flatMap(row -> Mono.justOrEmpty(payloads.open(side.id(), row.getKey(), row.getValue())))
                .collectMap(OutgoingPart::id);
    }

    /** A store that has been seen to hold a part is believed at once when it says that the part is gone. */
    private Mono<Void> queueRemovals(PoolSide side, List<String> partIds) {
        return database.sql("""
                        INSERT INTO outbox (team_id, side_id, document_id, operation, target, batch, created_at, due_at, sent_at)
                        SELECT :team, :side, document_id, 'REMOVE', id, 0, :now, :now,
                               CASE WHEN state = 'ACCEPTED' THEN :now
                                    WHEN state NOT IN ('PROCESSED', 'EMPTY') THEN coalesce(delivered_at, :now) END
                        FROM part WHERE id = ANY(:ids) AND side_id = :side ORDER BY document_id, number""")
                .bindValues(common(side))
                .bind("ids", SqlParameters.texts(partIds))
                .then();
    }

    private Mono<Void> queue(List<Row> rows) {
        long text = rows.stream()
                .mapToLong(
                        row -> row.part.content().length() + row.part.metadata().length())
                .sum();
        boolean large = text > LARGE_TEXT || rows.stream().anyMatch(row -> row.part.upload() != null);
        Scheduler thread = large ? Schedulers.boundedElastic() : Schedulers.immediate();
        // A statement at a time, since a batch whose items inherit long guidance is much larger than its body.
        return Flux.fromIterable(rows)
                .buffer(ROWS_AT_ONCE)
                .concatMap(some -> Mono.defer(() -> insert(some)).subscribeOn(thread), 0)
                .then();
    }

    private Mono<Void> insert(List<Row> rows) {
        ArrayNode columns = Json.array();
        var sealed = new ByteArrayOutputStream();
        for (Row row : rows) {
            byte[] payload = payloads.seal(row.side.id(), row.part);
            columns.addObject()
                    .put("team", row.side.teamId().toString())
                    .put("side", row.side.id())
                    .put("document", requireNonNull(PartEntry.documentOf(row.part.id())))
                    .put("operation", row.operation.name())
                    .put("target", row.part.id())
                    .put("batch", row.batch)
                    .put("start", sealed.size() + 1)
                    .put("length", payload.length);
            sealed.writeBytes(payload);
        }
        return database.sql("""
                        WITH sealed AS MATERIALIZED (SELECT decode(:payloads, 'base64') AS bytes)
                        INSERT INTO outbox (team_id, side_id, document_id, operation, target, batch, payload,
                                            created_at, due_at, sent_at)
                        SELECT team, side, document, operation, target, batch,
                               substr((SELECT bytes FROM sealed), start, length),
                               :now, :now, CASE WHEN operation = 'RELABEL' THEN :now END
                        FROM json_to_recordset(CAST(:rows AS json)) AS queued (team uuid, side bigint, document text,
                            operation text, target text, batch integer, start integer, length integer)
                        ORDER BY start""")
                .bind("rows", columns.toString())
                // The driver would write bytes out as hexadecimal, one at a time.
                .bind("payloads", Base64.getEncoder().encodeToString(sealed.toByteArray()))
                .bind("now", clock.instant())
                .then();
    }

    private static Map<String, String[]> idsOf(List<PartEntry> parts) {
        Stream<String> documents = parts.stream().map(PartEntry::documentId).distinct();
        Stream<String> ids = parts.stream().map(PartEntry::id);
        return Map.of("documents", documents.toArray(String[]::new), "parts", ids.toArray(String[]::new));
    }

    private Map<String, Object> common(PoolSide side) {
        return Map.of("team", side.teamId(), "side", side.id(), "now", clock.instant());
    }
}
