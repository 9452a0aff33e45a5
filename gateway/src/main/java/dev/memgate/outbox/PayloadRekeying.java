package dev.memgate.outbox;

import dev.memgate.jobs.HeavyWork;
import dev.memgate.secret.Rekeying;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Encrypts queued writes and dead letters anew, a few megabytes at a time. */
@Component
class PayloadRekeying implements Rekeying {

    private static final int PAGE_ROWS = 500;
    private static final int PAGE_BYTES = 4 << 20;

    @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
    private record Queued(long id, long sideId, String partId, byte[] payload) {}

    @Override
    public Mono<Void> apply(Rotation rotation) {
        var from = new OutboxPayloads(rotation.from());
        var to = new OutboxPayloads(rotation.to());
        DatabaseClient database = rotation.database();
        return Mono.just(0L)
                .expand(after -> page(database, after)
                        .filter(page -> !page.isEmpty())
                        .publishOn(HeavyWork.THREADS)
                        .delayUntil(page -> rewrite(database, page, from, to))
                        .map(page -> page.get(page.size() - 1).id()))
                .then();
    }

    private static Mono<List<Queued>> page(DatabaseClient database, long after) {
        return database.sql("""
                        SELECT id, side_id, target AS part_id, payload FROM (
                            SELECT *, sum(length(payload)) OVER (ORDER BY id) - length(payload) AS bytes_before
                            FROM (SELECT * FROM outbox WHERE id > :after AND payload IS NOT NULL
                                  ORDER BY id LIMIT :rows) next) measured
                        WHERE bytes_before < :bytes ORDER BY id""")
                .bind("after", after)
                .bind("rows", PAGE_ROWS)
                .bind("bytes", PAGE_BYTES)
                .mapProperties(Queued.class)
                .all()
                .collectList();
    }

    private static Mono<Void> rewrite(
            DatabaseClient database, List<Queued> page, OutboxPayloads from, OutboxPayloads to) {
        var ids = new ArrayList<Long>();
        var payloads = new ArrayList<String>();
        for (Queued row : page) {
            from.reseal(row.sideId(), row.partId(), row.payload(), to).ifPresent(payload -> {
                ids.add(row.id());
                payloads.add(Base64.getEncoder().encodeToString(payload));
            });
        }
        return database.sql("""
                        UPDATE outbox SET payload = decode(fresh.payload, 'base64')
                        FROM unnest(:ids, :payloads) AS fresh(id, payload) WHERE outbox.id = fresh.id""")
                .bind("ids", ids.toArray(Long[]::new))
                .bind("payloads", payloads.toArray(String[]::new))
                .then();
    }
}
