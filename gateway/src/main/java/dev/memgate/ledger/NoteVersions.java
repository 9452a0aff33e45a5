package dev.memgate.ledger;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.time.Clock;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Keeps a shared note's text, and marks that text as standing or as superseded. A mark belongs in a transaction that has locked the note. */
@Component
@RequiredArgsConstructor
public class NoteVersions {

    /** Standing notes are in every session's prompt, and plugins show only the first five facts of a profile. */
    public static final int MAX_STANDING_NOTES = 5;

    public static final int MAX_STANDING_BYTES = 2000;

    private static final int MAX_VERSIONS = 50;
    private static final String CURRENT =
            "(document_id, number) IN (SELECT document_id, number FROM current_version WHERE document_id = :id)";

    /** A supersession whose outcome is known. It does not hold if the successor was refused or deleted, or the note has changed. */
    public record Decided(String documentId, int number, long sideId, boolean holds) {}

    private final DatabaseClient database;
    private final ChangeFeed feed;
    private final Clock clock;

    public Mono<Boolean> hasCurrent(String documentId) {
        return database.sql("SELECT 1 FROM current_version WHERE document_id = :id")
                .bind("id", documentId)
                .fetch()
                .first()
                .hasElement();
    }

    /** The lock makes a delete that is under way finish first, so that no text outlives its note. The oldest versions make room. */
    public Mono<Void> keep(String documentId, int number, String text) {
        return database.sql("""
                        WITH dropped AS (DELETE FROM note_version WHERE document_id = :id AND number IN (
                            SELECT number FROM note_version WHERE document_id = :id ORDER BY number DESC OFFSET %d))
                        INSERT INTO note_version (document_id, number, first_number, side_id, text)
                        SELECT id, :number, least(:number, (SELECT min(number) FROM part
                            WHERE document_id = :id AND state NOT IN ('DELETING', 'DELETED')
                                AND part.id NOT IN (SELECT id FROM part_set_aside WHERE document_id = :id))), side_id, :text
                        FROM document WHERE id = :id AND deleted_at IS NULL FOR SHARE
                        ON CONFLICT DO NOTHING""".formatted(MAX_VERSIONS - 1))
                .bind("id", documentId)
                .bind("number", number)
                .bind("text", text)
                .then();
    }

    /** Fails if the side's standing notes would then pass their budget. */
    public Mono<Void> setStanding(DocumentEntry note, boolean standing) {
        Mono<Void> withinBudget = database.sql("""
                        SELECT count(*) AS notes, coalesce(sum(octet_length(text)), 0) AS bytes FROM current_version
                        WHERE side_id = :side AND standing AND successor_id IS NULL""")
                .bind("side", note.sideId())
                .map(row -> Map.entry(SqlColumns.number(row, "notes"), SqlColumns.number(row, "bytes")))
                .one()
                .filter(used ->
                        standing && (used.getKey() > MAX_STANDING_NOTES || used.getValue() > MAX_STANDING_BYTES))
                .flatMap(used -> Mono.error(Problem.of(
                        CallError.CONFLICT,
                        "A pool can have %d standing notes of %d bytes in all, and this would make %d of %d. Shorten one, or take one off."
                                .formatted(MAX_STANDING_NOTES, MAX_STANDING_BYTES, used.getKey(), used.getValue()))));
        return lockStanding(note.sideId())
                .then(standing ? Mono.empty() : restartRetention(note))
                .then(database.sql("UPDATE note_version SET standing = :standing WHERE " + CURRENT)
                        .bind("standing", standing)
                        .bind("id", note.id())
                        .then())
                .then(withinBudget)
                .then(feed.announce(ChangeTopic.REMOVALS, note.sideId()));
    }

    /** The id of the side's standing note with exactly this text. No other can be made until the transaction ends. */
    public Mono<String> standingWith(long sideId, String text) {
        return lockStanding(sideId)
                .then(database.sql("""
                    SELECT document_id FROM current_version v WHERE side_id = :side AND standing AND successor_id IS NULL AND text = :text
                        AND NOT EXISTS (SELECT FROM quarantined_document WHERE document_id = v.document_id)""")
                        .bind("side", sideId)
                        .bind("text", text)
                        .mapValue(String.class)
                        .first());
    }

    /** A standing note never expires, so an old one would be deleted the moment that it stopped standing. */
    private Mono<Void> restartRetention(DocumentEntry note) {
        return database.sql("""
                        UPDATE document SET updated_at = :now WHERE id = :id
                        AND EXISTS (SELECT FROM current_version WHERE document_id = :id AND standing AND successor_id IS NULL)""")
                .bind("now", clock.instant())
                .bind("id", note.id())
                .then();
    }

    private Mono<Void> lockStanding(long sideId) {
        return database.sql("SELECT 1 FROM side WHERE id = :side FOR NO KEY UPDATE")
                .bind("side", sideId)
                .then();
    }

    /** Fails if something has superseded the note already. */
    public Mono<Void> supersede(DocumentEntry note, String successorId) {
        Mono<Void> marking = database.sql("""
                        UPDATE note_version SET successor_id = :successor WHERE successor_id IS NULL AND %s
                        AND NOT EXISTS (SELECT FROM current_version WHERE document_id = :successor AND successor_id IS NOT NULL)""".formatted(CURRENT))
                .bind("successor", successorId)
                .bind("id", note.id())
                .fetch()
                .rowsUpdated()
                .flatMap(rows -> rows > 0
                        ? feed.announce(ChangeTopic.REMOVALS, note.sideId())
                        : Mono.error(
                                Problem.of(CallError.CONFLICT, "One of those notes has been superseded already.")));
        return restartRetention(note).then(marking);
    }

    /** Superseded text that the store refused stays undecided, or a retry of its dead letter would bring it back live. */
    public Flux<Decided> decided(int limit) {
        return database.sql("""
                        SELECT v.document_id, v.number, v.side_id, NOT outcome.void AS holds FROM note_version v, LATERAL (
                            SELECT (bool_or(state = 'FAILED') AND v.successor_id <> v.document_id)
                                    OR EXISTS (SELECT FROM document WHERE id = v.successor_id AND deleted_at IS NOT NULL)
                                    OR NOT EXISTS (SELECT FROM current_version WHERE document_id = v.document_id AND number = v.number) AS void,
                                bool_or(state = 'ACCEPTED' OR (state = 'DELIVERED' AND searchable IS NOT TRUE)) AS waiting
                            FROM part WHERE document_id = v.successor_id
                                AND id NOT IN (SELECT id FROM part_set_aside WHERE document_id = v.successor_id AND refused)) outcome
                        WHERE v.successor_id IS NOT NULL AND NOT v.retired AND (outcome.void OR NOT outcome.waiting)
                            AND NOT EXISTS (SELECT FROM part WHERE (document_id, number, state) = (v.document_id, v.number, 'FAILED')) LIMIT\s""" + limit).mapProperties(Decided.class).all();
    }

    /** False if another replica has ended it first. */
    public Mono<Boolean> end(Decided decided) {
        return database.sql("""
                        UPDATE note_version SET retired = :holds, successor_id = CASE WHEN :holds THEN successor_id END
                        WHERE document_id = :documentId AND number = :number AND side_id = :sideId AND successor_id IS NOT NULL AND NOT retired""")
                .bindProperties(decided)
                .fetch()
                .rowsUpdated()
                .map(rows -> rows > 0)
                .delayUntil(ended -> feed.announce(ChangeTopic.REMOVALS, decided.sideId()));
    }

    /** Drops the versions that only a legal hold kept, once none covers them. */
    public Mono<Void> dropReleased() {
        return database.sql(
                        "DELETE FROM held_version v WHERE NOT EXISTS (SELECT FROM held_document WHERE id = v.document_id)")
                .then();
    }
}
