package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.database.SqlColumns;
import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.Hmac;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Where events wait to be sealed, a commit's in one row. Each row has a tag that only a holder of the gateway's secret can make. */
@Component
class AuditInbox {

    private final DatabaseClient database;
    private final Hmac hmac;

    /** How many events this process has added, whether or not their transactions held. */
    private final AtomicLong appended = new AtomicLong();

    /** A row, with an event's JSON on each line. */
    record Waiting(long id, String body, boolean authentic) {}

    private record Row(long id, String body, String tag) {}

    AuditInbox(DatabaseClient database, GatewaySecret secret) {
        this.database = database;
        this.hmac = new Hmac(secret.derive("audit-inbox"));
    }

    Mono<Void> append(List<String> bodies) {
        if (bodies.isEmpty()) {
            return Mono.empty();
        }
        String lines = String.join("\n", bodies);
        appended.addAndGet(bodies.size());
        return database.sql("SELECT audit_append_group($1, $2, $3)")
                .bind(0, lines)
                .bind(1, hmac.hex(lines))
                .bind(2, bodies.size())
                .then();
    }

    long appended() {
        return appended.get();
    }

    /** The highest id that is waiting, or nothing. */
    Mono<Long> newest() {
        return database.sql("SELECT id FROM audit_inbox WHERE NOT rejected ORDER BY id DESC LIMIT 1")
                .mapValue(Long.class)
                .one();
    }

    /** The first rows, up to the one with which they reach a number of events. */
    Mono<List<Waiting>> oldest(long upToId, int limit) {
        return database.sql("""
                        SELECT id, body, tag FROM (
                            SELECT *, sum(events) OVER (ORDER BY id) - events AS before FROM audit_inbox
                            WHERE id <= :upTo AND NOT rejected ORDER BY id LIMIT :limit) waiting
                        WHERE before < :limit ORDER BY id""")
                .bind("upTo", upToId)
                .bind("limit", limit)
                .map(row -> new Row(
                        SqlColumns.number(row, "id"), SqlColumns.text(row, "body"), SqlColumns.text(row, "tag")))
                .all()
                .collectList()
                .publishOn(Schedulers.boundedElastic())
                .map(rows -> rows.stream().map(this::check).toList());
    }

    /** Removes the authentic entries, and sets the others aside as evidence. */
    Mono<Void> clear(List<Waiting> entries) {
        return database.sql("""
                        WITH sealed AS (DELETE FROM audit_inbox WHERE id = ANY(:sealed))
                        UPDATE audit_inbox SET rejected = true WHERE id = ANY(:rejected)
                        """)
                .bind("sealed", ids(entries, true))
                .bind("rejected", ids(entries, false))
                .then();
    }

    private static Long[] ids(List<Waiting> entries, boolean authentic) {
        return entries.stream()
                .filter(entry -> entry.authentic() == authentic)
                .map(Waiting::id)
                .toArray(Long[]::new);
    }

    private Waiting check(Row row) {
        byte[] expected = hmac.hex(row.body).getBytes(UTF_8);
        return new Waiting(row.id, row.body, MessageDigest.isEqual(expected, row.tag.getBytes(UTF_8)));
    }
}
