package dev.memgate.ledger;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the ledger's parts. They say who wrote and how far delivery has come, and hold none of the text. */
@Component
@RequiredArgsConstructor
public class DocumentParts {

    /**
     * A document as its readers see it.
     *
     * @param text the parts that make up its text, in order
     * @param receipts the same, and those of a patch that failed and so replaced nothing
     */
    public record Current(List<PartEntry> text, List<PartEntry> receipts) {
        public static final Current NONE = new Current(List.of(), List.of());
    }

    private static final String LIVE = "p.document_id = ANY(:ids) AND p.state NOT IN ('DELETING', 'DELETED')";

    private final DatabaseClient database;

    /** All that a store holds or is going to, in order within each document. */
    public Flux<PartEntry> live(Collection<String> documentIds) {
        return database.sql("SELECT * FROM part p WHERE " + LIVE + " ORDER BY document_id, number")
                .bind("ids", SqlParameters.texts(documentIds))
                .map(PartEntry::read)
                .all();
    }

    /** By document id. A patch's text shows from the moment that it is accepted, and the old text again if it fails. */
    public Mono<Map<String, Current>> current(Collection<String> documentIds) {
        if (documentIds.isEmpty()) {
            return Mono.just(Map.of());
        }
        return database.sql("""
                        WITH aside AS (SELECT * FROM part_set_aside WHERE document_id = ANY(:ids))
                        SELECT p.*, p.id IN (SELECT id FROM aside) AS refused FROM part p
                        WHERE %s AND p.id NOT IN (SELECT id FROM aside WHERE NOT refused)
                        ORDER BY document_id, number""".formatted(LIVE))
                .bind("ids", SqlParameters.texts(documentIds))
                .map(row -> Map.entry(PartEntry.read(row), SqlColumns.flag(row, "refused")))
                .all()
                .collect(HashMap::new, (byDocument, row) -> {
                    Current current = byDocument.computeIfAbsent(
                            row.getKey().documentId(), id -> new Current(new ArrayList<>(), new ArrayList<>()));
                    current.receipts().add(row.getKey());
                    if (!row.getValue()) {
                        current.text().add(row.getKey());
                    }
                });
    }

    /** By part id, deleted ones too. */
    public Mono<Map<String, SignedPart>> signed(Collection<String> partIds) {
        if (partIds.isEmpty()) {
            return Mono.just(new HashMap<>());
        }
        return database.sql("""
                        SELECT p.*, m.name, d.kind, d.member_id AS began_by, i.byline, i.written_at
                        FROM part p JOIN member m ON m.id = p.member_id JOIN document d ON d.id = p.document_id
                        LEFT JOIN imported_document i ON i.document_id = d.id AND p.number = 1 WHERE p.id = ANY(:ids)""")
                .bind("ids", SqlParameters.texts(partIds))
                .map(SignedPart::read)
                .all()
                .collectMap(signed -> signed.part().id());
    }

    /** Deleted ones too. */
    public Flux<PartEntry> byId(Collection<String> partIds) {
        return database.sql("SELECT * FROM part WHERE id = ANY(:ids) ORDER BY document_id, number")
                .bind("ids", SqlParameters.texts(partIds))
                .map(PartEntry::read)
                .all();
    }
}
