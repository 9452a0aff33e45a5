package dev.memgate.ledger;

import dev.memgate.database.SqlParameters;
import dev.memgate.team.ErasurePart;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Takes an erased person's labels off the ledger's documents and parts. */
@Component
@RequiredArgsConstructor
public class LedgerErasure implements ErasurePart {

    /** Whether {@code part p} stays, and still has its labels. */
    public static final String NAMED = """
            (p.state NOT IN ('DELETING', 'DELETED')
                AND (p.cli, p.machine, p.source) IS DISTINCT FROM ('%1$s', '%1$s', '%1$s'))""".formatted(LABEL);

    /** Whether the outbox holds a change to {@code part p}, even as a dead letter. */
    public static final String QUEUED =
            "EXISTS (SELECT FROM outbox WHERE document_id = p.document_id AND target = p.id)";

    /** Queued text carries the old labels with it, so its part waits until that is delivered or discarded. */
    private static final String READY = "p.member_id = :member AND " + NAMED + " AND NOT " + QUEUED;

    /** The byline of an imported text is a name and then a machine, so all of it goes. */
    private static final String IN_BYLINE = """
            SET byline = :standIn
            WHERE EXISTS (SELECT FROM unnest(:names) name WHERE starts_with(byline || ' with ', name || ' with '))
                AND NOT EXISTS (SELECT FROM held_document held WHERE held.id = document_id)""";

    private final DatabaseClient database;

    /** The ids of some of the member's parts that stay and are ready to lose their labels. */
    public Flux<String> labelledParts(UUID memberId, int limit) {
        return database.sql("SELECT p.id FROM part p WHERE " + READY + " LIMIT " + limit)
                .bind("member", memberId)
                .mapValue(String.class)
                .all();
    }

    /** Gives the parts that were still ready. The source is overwritten and not dropped, in case a store merges metadata. */
    public Flux<String> removeLabels(UUID memberId, List<String> partIds) {
        return database.sql("""
                        UPDATE part p SET cli = :label, machine = :label, source = :label
                        WHERE p.id = ANY(:ids) AND %s RETURNING p.id""".formatted(READY))
                .bindValues(Map.of("label", LABEL, "ids", SqlParameters.texts(partIds), "member", memberId))
                .mapValue(String.class)
                .all();
    }

    /** A note's current version stays as long as the note does, since it says whether that is standing or superseded. */
    @Override
    public List<String> erasingAccess() {
        return List.of("DELETE FROM flag WHERE member_id = :id", """
                DELETE FROM note_version v USING part p, erasure e
                WHERE (p.document_id, p.number) = (v.document_id, v.number) AND p.member_id = :id AND e.member_id = :id AND e.delete_shared
                    AND NOT EXISTS (SELECT FROM current_version WHERE document_id = v.document_id AND number = v.number)""");
    }

    @Override
    public List<String> erasingName() {
        return List.of(
                "UPDATE flag " + IN_REASON,
                "UPDATE review " + IN_REASON,
                "UPDATE imported_document " + IN_BYLINE,
                "UPDATE note_version " + IN_BYLINE);
    }

    /** A user tag hashes an email address, and leads to the same pool with any other hash. */
    @Override
    public List<String> erasingRemains() {
        return List.of("""
                UPDATE document SET custom_id = NULL, former_id_hash = NULL,
                    tag = CASE WHEN deleted_at IS NOT NULL THEN '%s' ELSE regexp_replace(
                        tag, '^(omp|codex|opencode|cursor)_user_[0-9a-fA-F]{16}$', '\\1_user_0000000000000000') END,
                    last_fingerprint = CASE WHEN deleted_at IS NULL THEN last_fingerprint ELSE '' END
                WHERE member_id = :id""".formatted(LABEL), """
                UPDATE part SET cli = '%1$s', machine = '%1$s', source = NULL, fingerprint = '', retry_key = ''
                WHERE member_id = :id AND state IN ('DELETING', 'DELETED')""".formatted(LABEL));
    }
}
