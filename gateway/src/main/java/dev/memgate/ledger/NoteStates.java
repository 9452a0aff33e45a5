package dev.memgate.ledger;

import dev.memgate.database.SqlParameters;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Looks up the {@link NoteState} of documents. */
@Component
@RequiredArgsConstructor
public class NoteStates {

    private final DatabaseClient database;

    public Mono<NoteState> of(String documentId) {
        return of(List.of(documentId)).mapNotNull(states -> states.get(documentId));
    }

    /** By id. */
    public Mono<Map<String, NoteState>> of(Collection<String> documentIds) {
        return database.sql("""
                        SELECT d.id, d.last_part AS version, coalesce(v.standing AND v.successor_id IS NULL, false) AS standing,
                            v.successor_id AS superseded_by, (SELECT count(*) FROM flag WHERE document_id = d.id) AS flags,
                            r.document_id IS NOT NULL AS rejected, r.reason AS rejection, i.byline AS imported_from
                        FROM document d LEFT JOIN current_version v ON v.document_id = d.id
                        LEFT JOIN review r ON r.document_id = d.id AND r.rejected_version = d.last_part
                        LEFT JOIN imported_document i ON i.document_id = d.id
                        WHERE d.id = ANY(:ids)""")
                .bind("ids", SqlParameters.texts(documentIds))
                .mapProperties(NoteState.class)
                .all()
                .collectMap(NoteState::id);
    }

    /** Those of the documents whose text still holds a memory that was forgotten. */
    public Mono<Set<String>> partlyForgotten(Collection<String> documentIds) {
        return database.sql("""
                        SELECT DISTINCT document_id FROM part p WHERE document_id = ANY(:ids) AND state NOT IN ('DELETING', 'DELETED')
                            AND (EXISTS (SELECT FROM forgotten_memory WHERE side_id = p.side_id AND part_id = p.id)
                                OR EXISTS (SELECT FROM local_part l JOIN local_chunk c ON c.part_seq = l.seq
                                    JOIN forgotten_memory f ON f.side_id = l.side_id AND f.memory_id = c.id WHERE l.side_id = p.side_id AND l.id = p.id))""")
                .bind("ids", SqlParameters.texts(documentIds))
                .mapValue(String.class)
                .all()
                .collect(Collectors.toSet());
    }
}
