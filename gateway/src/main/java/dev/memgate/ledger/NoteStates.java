package dev.memgate.ledger;

import dev.memgate.database.SqlParameters;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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
                            r.document_id IS NOT NULL AS rejected, r.reason AS rejection
                        FROM document d LEFT JOIN current_version v ON v.document_id = d.id
                        LEFT JOIN review r ON r.document_id = d.id AND r.rejected_version = d.last_part
                        WHERE d.id = ANY(:ids)""")
                .bind("ids", SqlParameters.texts(documentIds))
                .mapProperties(NoteState.class)
                .all()
                .collectMap(NoteState::id);
    }
}
