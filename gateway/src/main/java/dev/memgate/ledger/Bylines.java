package dev.memgate.ledger;

import static java.util.Objects.requireNonNull;

import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.PoolSide;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Says who wrote documents that a caller has just been shown, and which sides were written to last. */
@Component
@RequiredArgsConstructor
public class Bylines {

    /** The CLI and machine are those of the document's first write. */
    public record Byline(String author, String cli, String machine, WriteKind kind) {}

    private final DatabaseClient database;

    /** By document id. Documents that lie on none of the sides are left out. */
    public Mono<Map<String, Byline>> of(List<PoolSide> sides, Collection<String> documentIds) {
        if (documentIds.isEmpty()) {
            return Mono.just(Map.of());
        }
        return database.sql("""
                        SELECT d.id, d.kind, m.name, p.cli, p.machine
                        FROM document d JOIN member m ON m.id = d.member_id JOIN part p ON p.document_id = d.id AND p.number = 1
                        WHERE d.id = ANY(:ids) AND d.side_id = ANY(:sides)""")
                .bind("ids", SqlParameters.texts(documentIds))
                .bind("sides", sides.stream().map(PoolSide::id).toArray(Long[]::new))
                .map(row -> Map.entry(
                        SqlColumns.text(row, "id"),
                        new Byline(
                                SqlColumns.text(row, "name"),
                                SqlColumns.text(row, "cli"),
                                SqlColumns.text(row, "machine"),
                                SqlColumns.choice(row, "kind", WriteKind.class))))
                .all()
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** The sides, the one with the newest document first. */
    public Mono<List<PoolSide>> newestFirst(List<PoolSide> sides) {
        Map<Long, PoolSide> byId = sides.stream().collect(Collectors.toMap(PoolSide::id, side -> side));
        return database.sql("""
                        SELECT side FROM unnest(:sides) side ORDER BY
                            (SELECT max(created_at) FROM document WHERE side_id = side AND deleted_at IS NULL) DESC NULLS LAST""")
                .bind("sides", SqlParameters.numbers(byId.keySet()))
                .map(row -> requireNonNull(byId.get(SqlColumns.number(row, "side"))))
                .all()
                .collectList();
    }
}
