package dev.memgate.ledger;

import dev.memgate.database.SqlParameters;
import dev.memgate.identity.Caller;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Records what a file said of the documents that were imported from it. Each step is safe to repeat. */
@Component
@RequiredArgsConstructor
public class ImportedDocuments {

    /** Starts the custom id of an imported document, and is followed by its id in the file. */
    public static final String CUSTOM_ID = "import:";

    private final DatabaseClient database;

    /** A document that was there before the import began is not the import's to undo, and keeps its date. */
    public Mono<Void> record(String documentId, UUID importId, Instant began, ImportedOrigin origin) {
        return database.sql("""
                        WITH made AS (SELECT id, created_at >= :began AS anew FROM document WHERE id = :id),
                        dated AS (UPDATE document SET created_at = least(created_at, :writtenAt) WHERE id = (SELECT id FROM made WHERE anew))
                        INSERT INTO imported_document SELECT id, CASE WHEN anew THEN :import END, :byline, :writtenAt FROM made
                        ON CONFLICT DO NOTHING""")
                .bindValues(values(documentId, origin))
                .bind("began", began)
                .bind("import", importId)
                .then();
    }

    /** The number must be below 1, and lower for an older version. */
    public Mono<Void> keepEarlier(String documentId, int number, String text, ImportedOrigin origin) {
        return database.sql("""
                        INSERT INTO note_version (document_id, number, side_id, text, byline, written_at)
                        SELECT id, :number, side_id, :text, :byline, :writtenAt FROM document WHERE id = :id ON CONFLICT DO NOTHING""")
                .bindValues(values(documentId, origin))
                .bind("number", number)
                .bind("text", text)
                .then();
    }

    /** A superseded note is imported as its own successor, since the real one may come later in the file, or not at all. */
    public Mono<Void> linkSuccessors(UUID memberId, Map<String, String> successorsByIdInFile) {
        List<Map.Entry<String, String>> links = List.copyOf(successorsByIdInFile.entrySet());
        return links.isEmpty()
                ? Mono.empty()
                : database.sql("""
                        UPDATE note_version v SET successor_id = newer.id
                        FROM unnest(:old, :new) AS link (old, new), document older, document newer
                        WHERE (older.member_id, older.custom_id) = (:member, :prefix || link.old) AND older.deleted_at IS NULL
                            AND (newer.member_id, newer.custom_id, newer.side_id) = (:member, :prefix || link.new, older.side_id) AND newer.deleted_at IS NULL
                            AND v.document_id = older.id AND v.successor_id = older.id""")
                        .bind("member", memberId)
                        .bind("prefix", CUSTOM_ID)
                        .bind("old", links.stream().map(Map.Entry::getKey).toArray(String[]::new))
                        .bind("new", links.stream().map(Map.Entry::getValue).toArray(String[]::new))
                        .then();
    }

    /** Some of the documents that the member's import made in the team, and that are neither deleted nor in quarantine. */
    public Flux<String> madeBy(UUID importId, Caller importer, int limit) {
        return database.sql("""
                        SELECT d.id FROM imported_document i JOIN document d ON d.id = i.document_id
                        WHERE import_id = :import AND d.member_id = :member AND d.team_id = :team
                            AND NOT EXISTS (SELECT FROM quarantined_document WHERE document_id = d.id) LIMIT\s""" + limit)
                .bind("import", importId)
                .bind("member", importer.memberId())
                .bind("team", importer.teamId())
                .mapValue(String.class)
                .all();
    }

    private static Map<String, Object> values(String documentId, ImportedOrigin origin) {
        return Map.of(
                "id",
                documentId,
                "byline",
                SqlParameters.nullable(origin.byline(), String.class),
                "writtenAt",
                SqlParameters.nullable(origin.writtenAt(), Instant.class));
    }
}
