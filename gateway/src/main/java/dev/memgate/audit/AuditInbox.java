package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.secret.GatewaySecret;
import dev.memgate.secret.Hmac;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Where events wait to be sealed. Each carries a tag that only a holder of the gateway's secret can make. */
@Component
class AuditInbox {

    private final DatabaseClient database;
    private final Hmac hmac;

    /** An event's JSON and its tag. */
    record Entry(String body, String tag) {}

    /** An entry as the table holds it. */
    record Waiting(long id, String body, boolean authentic) {}

    private record Row(long id, String body, String tag) {}

    AuditInbox(DatabaseClient database, GatewaySecret secret) {
        this.database = database;
        this.hmac = new Hmac(secret.derive("audit-inbox"));
    }

    Entry entry(AuditEvent event, Instant time) {
        String body = EventFormat.body(event, time);
        return new Entry(body, hmac.hex(body));
    }

    Mono<Void> append(List<Entry> entries) {
        return database.sql("SELECT audit_append(string_to_array($1, chr(10)), string_to_array($2, chr(10)))")
                .bind(0, JoinedLines.of(entries, Entry::body))
                .bind(1, JoinedLines.of(entries, Entry::tag))
                .then();
    }

    /** The highest id that is waiting, or nothing. */
    Mono<Long> newest() {
        return database.sql("SELECT id FROM audit_inbox WHERE NOT rejected ORDER BY id DESC LIMIT 1")
                .mapValue(Long.class)
                .one();
    }

    Mono<List<Waiting>> oldest(long upToId, int limit) {
        return database.sql(
                        "SELECT id, body, tag FROM audit_inbox WHERE id <= :upTo AND NOT rejected ORDER BY id LIMIT :limit")
                .bind("upTo", upToId)
                .bind("limit", limit)
                .mapProperties(Row.class)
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
