package dev.memgate.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.database.PageRange;
import dev.memgate.database.SqlColumns;
import dev.memgate.team.Team;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DataClassRowMapper;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Which machine wrote how much to which pool through which CLI, by the ledger. */
@Component
@RequiredArgsConstructor
public class MachineReports {

    public record Machine(@JsonUnwrapped Row row, Collection<Cell> cells) {}

    /** The pool is null for a CLI that has a token there and wrote nothing. */
    public record Cell(
            String cli,
            @Nullable String pool,
            boolean shared,
            long writes,
            long bytes,
            @Nullable Instant lastWriteAt) {}

    public record Row(UUID memberId, String member, String machine) {}

    private static final DataClassRowMapper<Cell> CELL = new DataClassRowMapper<>(Cell.class);

    private final DatabaseClient database;

    /** Machines that had a good token of the team, or followed a repository into it, at some time since then, and whose name or member's name holds the folded text. */
    public Flux<Machine> of(Team team, String text, Instant since, PageRange range) {
        return database.sql("""
                        SELECT DISTINCT k.member_id, m.name AS member, k.machine
                        FROM token k JOIN member m ON m.id = k.member_id
                        WHERE (k.team_id = :team OR k.follows AND EXISTS (SELECT FROM part
                                WHERE token_id = k.id AND created_at >= :since AND side_id IN (SELECT id FROM side WHERE team_id = :team)))
                            AND least(k.revoked_at, k.expires_at) >= :since
                            AND (holds_folded(m.name, :text) OR holds_folded(k.machine, :text))
                        ORDER BY m.name, k.member_id, k.machine""" + range.sql())
                .bind("team", team.id())
                .bind("since", since)
                .bind("text", text)
                .mapProperties(Row.class)
                .all()
                .collectList()
                .flatMapMany(page -> cells(team, page, since)
                        .flatMapMany(cells -> Flux.fromIterable(page)
                                .index((place, row) -> new Machine(row, cells.getOrDefault(place, List.of())))));
    }

    /** By the row's place in the page. */
    private Mono<Map<Long, Collection<Cell>>> cells(Team team, List<Row> page, Instant since) {
        return database.sql("""
                        WITH written AS (
                            SELECT page.place - 1 AS place, k.cli, t.side_id, count(t.side_id) AS writes,
                                   coalesce(sum(t.bytes), 0) AS bytes, max(t.created_at) AS last_write_at
                            FROM unnest(:members, :machines) WITH ORDINALITY AS page (member_id, machine, place)
                            JOIN token k USING (member_id, machine)
                            LEFT JOIN part t ON t.token_id = k.id AND t.created_at >= :since
                                AND t.side_id IN (SELECT id FROM side WHERE team_id = :team)
                            WHERE (k.team_id = :team OR t.side_id IS NOT NULL) AND least(k.revoked_at, k.expires_at) >= :since
                            GROUP BY 1, 2, 3),
                        ranked AS (SELECT *, max(writes) OVER (PARTITION BY place, cli) AS most FROM written)
                        SELECT ranked.*, p.label AS pool, s.id IS NOT NULL AND s.member_id IS NULL AS shared
                        FROM ranked LEFT JOIN side s ON s.id = side_id LEFT JOIN pool p ON p.id = s.pool_id
                        WHERE writes > 0 OR most = 0
                        ORDER BY place, cli, writes DESC, side_id""")
                .bind("team", team.id())
                .bind("since", since)
                .bind("members", page.stream().map(Row::memberId).toArray(UUID[]::new))
                .bind("machines", page.stream().map(Row::machine).toArray(String[]::new))
                .map(row -> Map.entry(SqlColumns.number(row, "place"), CELL.apply(row)))
                .all()
                .collectMultimap(Map.Entry::getKey, Map.Entry::getValue);
    }
}
