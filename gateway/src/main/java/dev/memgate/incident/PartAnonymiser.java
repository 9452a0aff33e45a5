package dev.memgate.incident;

import static java.util.Objects.requireNonNull;

import dev.memgate.access.WritableSides;
import dev.memgate.database.AfterTransaction;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.IngestOptions;
import dev.memgate.outbox.Outbox;
import dev.memgate.store.OutgoingPart;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Takes an erased person's CLI, machine and source off the writes that stay, in the ledger and in their store. */
@Component
@RequiredArgsConstructor
public class PartAnonymiser {
    /** Stands where a label was. */
    public static final String LABEL = "erased";

    /** Whether {@code part p} stays, and still has its labels. */
    public static final String NAMED = "(p.state NOT IN ('DELETING', 'DELETED') AND (p.cli, p.machine, p.source)"
            + " IS DISTINCT FROM ('%1$s', '%1$s', '%1$s'))".formatted(LABEL);

    /** Whether the outbox holds a change to {@code part p}, be it a dead letter. */
    public static final String QUEUED =
            "EXISTS (SELECT FROM outbox WHERE document_id = p.document_id AND target = p.id)";

    /** Queued text carries the old labels with it, so its part waits until that is delivered or discarded. */
    private static final String READY = "p.member_id = :member AND " + NAMED + " AND NOT " + QUEUED;

    private final DatabaseClient database;
    private final LedgerWriter ledger;
    private final DocumentParts parts;
    private final WritableSides sides;
    private final Outbox outbox;

    /** Sees to the member's next parts, and gives whether there were any. Needs a transaction. */
    public Mono<Boolean> next(UUID memberId, int limit) {
        return database.sql("SELECT p.id, p.document_id FROM part p WHERE " + READY + " LIMIT :limit")
                .bind("member", memberId)
                .bind("limit", limit)
                .map(row -> Map.entry(SqlColumns.text(row, "id"), SqlColumns.text(row, "document_id")))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                .flatMapMany(documentOf -> ledger.lock(documentOf.values())
                        .collectMap(DocumentEntry::id)
                        .flatMapMany(locked -> strip(memberId, documentOf.keySet())
                                .flatMapMany(stripped -> parts.live(locked.keySet())
                                        .filter(part -> stripped.contains(part.id()))
                                        .collectList())
                                .flatMapIterable(all -> all)
                                .delayUntil(part -> restamp(requireNonNull(locked.get(part.documentId())), part))))
                .count()
                .map(count -> count > 0);
    }

    /** The source is overwritten and not dropped, in case a store merges metadata. */
    private Mono<Set<String>> strip(UUID memberId, Set<String> partIds) {
        return database.sql("UPDATE part p SET cli = :label, machine = :label, source = :label"
                        + " WHERE p.id = ANY(:ids) AND " + READY + " RETURNING p.id")
                .bind("label", LABEL)
                .bind("ids", SqlParameters.texts(partIds))
                .bind("member", memberId)
                .map(row -> SqlColumns.text(row, "id"))
                .all()
                .collect(Collectors.toSet());
    }

    private Mono<Void> restamp(DocumentEntry document, PartEntry part) {
        var stamped = new OutgoingPart(
                part.id(), "", part.stamp(document.metadata(), document.kind()), IngestOptions.NONE, null);
        return sides.forUpkeep(part.sideId())
                .flatMap(grant -> outbox.relabel(grant, stamped)
                        .then(AfterTransaction.run(() -> outbox.committed(grant.side()))));
    }
}
