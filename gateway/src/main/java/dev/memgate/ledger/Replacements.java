package dev.memgate.ledger;

import dev.memgate.database.ChangeFeed;
import dev.memgate.database.ChangeTopic;
import dev.memgate.database.SqlColumns;
import dev.memgate.database.SqlParameters;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The replacements that are under way. Every change here belongs in a transaction that has locked the document. */
@Component
@RequiredArgsConstructor
public class Replacements {

    /** One whose outcome is known: the store has processed the new parts, or they were refused and then discarded. */
    public record Decided(Replacement replacement, boolean stored) {}

    private final DatabaseClient database;
    private final ChangeFeed feed;

    public Mono<Void> add(Replacement replacement) {
        ForgottenMemory memory = replacement.memory();
        return of(
                        "INSERT INTO replacement VALUES (:document, :first, :last, :side, :memory, :part) ON CONFLICT DO NOTHING",
                        replacement)
                .bind("side", replacement.sideId())
                .bind("memory", SqlParameters.nullable(memory == null ? null : memory.idInStore(), String.class))
                .bind("part", SqlParameters.nullable(memory == null ? null : memory.partId(), String.class))
                .then()
                .then(feed.announce(ChangeTopic.REMOVALS, replacement.sideId()));
    }

    public Flux<Decided> decided(int limit) {
        return database.sql(
                        "SELECT * FROM replacement_progress WHERE progress IN ('STORED', 'DISCARDED') LIMIT " + limit)
                .map(row -> {
                    String memory = row.get("memory_id", String.class);
                    return new Decided(
                            new Replacement(
                                    SqlColumns.text(row, "document_id"),
                                    SqlColumns.integer(row, "first_part"),
                                    SqlColumns.integer(row, "last_part"),
                                    SqlColumns.number(row, "side_id"),
                                    memory == null
                                            ? null
                                            : new ForgottenMemory(memory, row.get("memory_part_id", String.class))),
                            SqlColumns.text(row, "progress").equals("STORED"));
                })
                .all();
    }

    /** False if another replica has ended it first. */
    public Mono<Boolean> end(Replacement replacement) {
        return of(
                        "DELETE FROM replacement WHERE document_id = :document AND first_part = :first AND last_part = :last",
                        replacement)
                .fetch()
                .rowsUpdated()
                .map(rows -> rows > 0)
                .delayUntil(ended -> feed.announce(ChangeTopic.REMOVALS, replacement.sideId()));
    }

    private DatabaseClient.GenericExecuteSpec of(String sql, Replacement replacement) {
        return database.sql(sql)
                .bind("document", replacement.documentId())
                .bind("first", replacement.firstPart())
                .bind("last", replacement.lastPart());
    }
}
