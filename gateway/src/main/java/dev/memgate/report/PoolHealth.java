package dev.memgate.report;

import dev.memgate.database.PageRange;
import dev.memgate.database.SqlColumns;
import dev.memgate.memory.Page;
import java.time.LocalDate;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Tells a shared pool's live notes from its dead ones, by the ledger and the counts of recalls. It looks at the shared side alone. */
@Component
@RequiredArgsConstructor
public class PoolHealth {

    private static final String NOTES = """
            WITH sides AS MATERIALIZED (
                SELECT s.id FROM pool l JOIN side s ON s.pool_id = l.id
                WHERE l.team_id = :team AND l.member_id IS NULL AND l.label = :label AND s.member_id IS NULL),
            marked AS MATERIALIZED (
                SELECT document_id, octet_length(text) AS bytes, successor_id IS NOT NULL AS superseded FROM current_version
                WHERE side_id = ANY (ARRAY(SELECT id FROM sides)) AND (standing OR successor_id IS NOT NULL)),
            kept AS NOT MATERIALIZED (
                SELECT id, sequence, member_id, last_fingerprint FROM document
                WHERE side_id = ANY (ARRAY(SELECT id FROM sides)) AND deleted_at IS NULL AND last_part > 0 AND kind = 'NOTE'
                    AND id NOT IN (SELECT document_id FROM quarantined_document)),
            live AS (SELECT * FROM kept WHERE id NOT IN (SELECT document_id FROM marked WHERE superseded)),
            uses AS NOT MATERIALIZED (SELECT * FROM note_use WHERE side_id = ANY (ARRAY(SELECT id FROM sides)) AND day >= :since),
            used AS (SELECT document_id AS id, sum(recalls) AS recalls FROM uses GROUP BY document_id),
            single AS (
                SELECT * FROM live n WHERE last_fingerprint IN (SELECT last_fingerprint FROM live GROUP BY 1 HAVING count(*) > 1)
                    AND NOT EXISTS (SELECT FROM part WHERE document_id = n.id AND fingerprint <> n.last_fingerprint AND state NOT IN ('DELETING', 'DELETED'))),
            present AS (SELECT m.id FROM held_role r JOIN member m ON m.id = r.member_id WHERE r.team_id = :team AND NOT m.suspended)
            """;

    /** A list of the pool's notes: where its rows come from, and their order. */
    @RequiredArgsConstructor
    public enum View {
        STANDING("kept WHERE id IN (SELECT document_id FROM marked WHERE NOT superseded)", "sequence"),
        MOST_USED("live JOIN used USING (id)", "recalls DESC, sequence DESC"),
        NEVER_USED("live WHERE NOT EXISTS (SELECT FROM used WHERE used.id = live.id)", "sequence"),
        COPIES(
                "single WHERE last_fingerprint IN (SELECT last_fingerprint FROM single GROUP BY 1 HAVING count(*) > 1)",
                "last_fingerprint, sequence"),
        AUTHOR_LEFT("live WHERE member_id NOT IN (SELECT id FROM present)", "sequence"),
        FLAGGED("live WHERE id IN (SELECT document_id FROM flag WHERE team_id = :team)", "sequence"),
        SUPERSEDED("kept WHERE id IN (SELECT document_id FROM marked WHERE superseded)", "sequence DESC");

        private final String rows;
        private final String order;
    }

    /** How many live notes there are, how many each view has, and the bytes that the standing ones take. */
    public record Counts(
            long notes,
            long standing,
            long mostUsed,
            long neverUsed,
            long copies,
            long authorLeft,
            long flagged,
            long superseded,
            long standingBytes) {}

    /** The recalls count each note that a call was given. */
    public record Day(LocalDate day, long recalls, long recallers) {}

    private final DatabaseClient database;
    private final NoteUses uses;

    public Mono<Counts> counts(UUID teamId, String label) {
        // The notes that were never used are the rest, and counting them would join all the recalls a second time.
        String perView = Stream.of(View.values())
                .filter(view -> view != View.NEVER_USED)
                .map(view -> "(SELECT count(*) FROM %s) AS %s".formatted(view.rows, view.name()))
                .collect(Collectors.joining(", "));
        return query(teamId, label, """
                        , counted AS MATERIALIZED (SELECT (SELECT count(*) FROM live) AS notes,
                            (SELECT coalesce(sum(bytes), 0) FROM marked WHERE NOT superseded) AS standing_bytes, %s)
                        SELECT *, notes - most_used AS never_used FROM counted""".formatted(perView))
                .mapProperties(Counts.class)
                .one();
    }

    /** Each of the last days, in UTC. */
    public Flux<Day> days(UUID teamId, String label) {
        return query(teamId, label, """
                SELECT day, coalesce(sum(recalls), 0) AS recalls, count(member_id) AS recallers
                FROM (SELECT CAST(:since AS date) + generate_series(0, %d) AS day) days
                LEFT JOIN (SELECT day, member_id, sum(recalls) AS recalls FROM uses GROUP BY 1, 2) daily USING (day)
                GROUP BY day ORDER BY day""".formatted(NoteUses.DAYS - 1))
                .mapProperties(Day.class)
                .all();
    }

    public Mono<Page<String>> ids(UUID teamId, String label, View view, PageRange range) {
        return query(
                        teamId,
                        label,
                        "SELECT id, count(*) OVER () AS total FROM " + view.rows + " ORDER BY " + view.order
                                + range.sql())
                .map(row -> Map.entry(SqlColumns.text(row, "id"), SqlColumns.number(row, "total")))
                .all()
                .collectList()
                .map(rows -> new Page<>(
                        rows.stream().map(Map.Entry::getKey).toList(),
                        rows.isEmpty() ? 0 : rows.get(0).getValue()));
    }

    private DatabaseClient.GenericExecuteSpec query(UUID teamId, String label, String select) {
        return database.sql(NOTES + select)
                .bind("team", teamId)
                .bind("label", label)
                .bind("since", uses.firstDay());
    }
}
