package dev.memgate.ledger;

import dev.memgate.database.SqlColumns;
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

    /** An earlier text of a note, as a file gives it. */
    public record EarlierText(String text, ImportedOrigin origin) {}

    private final DatabaseClient database;

    /**
     * A document that was there before the import began keeps its date. It is not the import's to undo either, unless an
     * import that stopped half way made it, since this one then completes that.
     */
    public Mono<Void> record(String documentId, UUID importId, Instant began, ImportedOrigin origin) {
        return database.sql("""
                        WITH made AS (SELECT id, created_at >= :began AS anew FROM document WHERE id = :id),
                        dated AS (UPDATE document SET created_at = least(created_at, :writtenAt) WHERE id = (SELECT id FROM made WHERE anew))
                        INSERT INTO imported_document AS known (document_id, import_id, byline, written_at)
                        SELECT id, CASE WHEN anew THEN :import END, :byline, :writtenAt FROM made
                        ON CONFLICT (document_id) DO UPDATE SET import_id = :import WHERE known.import_id <> :import AND NOT known.finished""")
                .bind("id", documentId)
                .bind("byline", SqlParameters.nullable(origin.byline(), String.class))
                .bind("writtenAt", SqlParameters.nullable(origin.writtenAt(), Instant.class))
                .bind("began", began)
                .bind("import", importId)
                .then();
    }

    /** Keeps a note's earlier texts, which come newest first, and gives the bytes that this added. */
    public Mono<Long> keepEarlier(String documentId, List<EarlierText> history) {
        return database.sql("""
                        WITH kept AS (
                            INSERT INTO note_version (document_id, number, side_id, text, byline, written_at)
                            SELECT id, 1 - place, side_id, earlier.text, earlier.byline, earlier.time
                            FROM document, unnest(:texts, :bylines, :times) WITH ORDINALITY AS earlier (text, byline, time, place)
                            WHERE id = :id ON CONFLICT DO NOTHING RETURNING text)
                        SELECT coalesce(sum(octet_length(text)), 0) AS bytes FROM kept""")
                .bind("id", documentId)
                .bind("texts", history.stream().map(EarlierText::text).toArray(String[]::new))
                .bind(
                        "bylines",
                        history.stream().map(one -> one.origin().byline()).toArray(String[]::new))
                .bind(
                        "times",
                        history.stream().map(one -> one.origin().writtenAt()).toArray(Instant[]::new))
                .map(row -> SqlColumns.number(row, "bytes"))
                .one();
    }

    /** From now on, no later import takes over this one's documents. */
    public Mono<Void> finish(UUID importId) {
        return database.sql("UPDATE imported_document SET finished = true WHERE import_id = :import")
                .bind("import", importId)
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
}
