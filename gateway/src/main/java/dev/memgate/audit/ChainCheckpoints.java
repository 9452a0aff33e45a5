package dev.memgate.audit;

import dev.memgate.secret.GatewaySecret;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The stored checkpoints. The database is not trusted: what is relied on has its signature checked first. */
@Component
class ChainCheckpoints {

    /** One checkpoint is kept for about this many events, since a signature is slow to verify. */
    private static final int SPACING = 1000;

    private static final int TAKEN_OVER_AT_ONCE = 500;

    private record Row(long seq, String line) {}

    private final DatabaseClient database;
    private final SigningKey key;

    /** The checkpoint that this process signed last. It is usually the next one read, and needs no signature check. */
    private volatile @Nullable ChainCheckpoint lastSigned;

    ChainCheckpoints(DatabaseClient database, GatewaySecret secret) {
        this.database = database;
        this.key = new SigningKey(secret.derive("audit-signing"));
    }

    SigningKey key() {
        return key;
    }

    /** The last statement of the type at or before an event; nothing if there is none, or if it is not genuine. */
    Mono<ChainCheckpoint> last(String type, long upTo) {
        return database.sql(
                        "SELECT line FROM audit_checkpoint WHERE type = :type AND seq <= :upTo ORDER BY seq DESC LIMIT 1")
                .bind("type", type)
                .bind("upTo", upTo)
                .mapValue(String.class)
                .one()
                .mapNotNull(line -> {
                    ChainCheckpoint own = lastSigned;
                    return own != null
                                    && type.equals(ChainCheckpoint.SEALED)
                                    && own.line().equals(line)
                            ? own
                            : ChainCheckpoint.read(type, line, key.verifyingKey());
                });
    }

    /** The stored lines of the checkpoints after one event and up to another, by event, unchecked. */
    Mono<Map<Long, String>> lines(long after, long upTo) {
        return database.sql(
                        "SELECT seq, line FROM audit_checkpoint WHERE type = :type AND seq > :after AND seq <= :upTo")
                .bind("type", ChainCheckpoint.SEALED)
                .bind("after", after)
                .bind("upTo", upTo)
                .mapProperties(Row.class)
                .all()
                .collectMap(Row::seq, Row::line);
    }

    /** Stores a checkpoint, in place of any close before it in the same run and segment. */
    Mono<ChainCheckpoint> seal(ChainLink link, long since, long segmentStart, Instant time) {
        var checkpoint = ChainCheckpoint.sign(ChainCheckpoint.SEALED, link, since, time, key);
        lastSigned = checkpoint;
        long replacesFrom = Math.max(Math.max(since, segmentStart), link.seq() / SPACING * SPACING);
        return database.sql("DELETE FROM audit_checkpoint WHERE type = :type AND seq >= :from")
                .bind("type", ChainCheckpoint.SEALED)
                .bind("from", replacesFrom)
                .then()
                .then(insert(ChainCheckpoint.SEALED, checkpoint))
                .thenReturn(checkpoint);
    }

    /** States that the events up to a checkpoint are gone for their age, in place of all statements about them. */
    Mono<Void> drop(ChainCheckpoint last, Instant time) {
        var statement = ChainCheckpoint.sign(ChainCheckpoint.DROPPED, last.link(), last.since(), time, key);
        return database.sql("DELETE FROM audit_checkpoint WHERE seq <= :upTo")
                .bind("upTo", last.link().seq())
                .then()
                .then(insert(ChainCheckpoint.DROPPED, statement));
    }

    /** Signs again each statement that the former key signed. A forged one stays as it is, and so still shows. */
    Mono<Void> takeOver(VerifyingKey former) {
        return takeOver(ChainCheckpoint.SEALED, former).then(takeOver(ChainCheckpoint.DROPPED, former));
    }

    private Mono<Void> takeOver(String type, VerifyingKey former) {
        return database.sql("SELECT seq, line FROM audit_checkpoint WHERE type = :type")
                .bind("type", type)
                .mapProperties(Row.class)
                .all()
                .buffer(TAKEN_OVER_AT_ONCE)
                .collectList()
                .flatMapIterable(pages -> pages)
                .concatMap(rows ->
                        Mono.defer(() -> signAgain(type, rows, former)).subscribeOn(Schedulers.boundedElastic()))
                .then();
    }

    private String signAgain(String type, String line, VerifyingKey former) {
        ChainCheckpoint old = ChainCheckpoint.read(type, line, former);
        return old == null
                ? line
                : ChainCheckpoint.sign(type, old.link(), old.since(), old.time(), key)
                        .line();
    }

    private Mono<Void> signAgain(String type, List<Row> rows, VerifyingKey former) {
        Stream<String> lines = rows.parallelStream().map(row -> signAgain(type, row.line(), former));
        return database.sql("""
                        UPDATE audit_checkpoint held SET line = signed.line
                        FROM unnest(:seqs, :lines) AS signed(seq, line) WHERE held.type = :type AND held.seq = signed.seq""")
                .bind("seqs", rows.stream().map(Row::seq).toArray(Long[]::new))
                .bind("lines", lines.toArray(String[]::new))
                .bind("type", type)
                .then();
    }

    private Mono<Void> insert(String type, ChainCheckpoint checkpoint) {
        return database.sql("INSERT INTO audit_checkpoint (type, seq, line) VALUES (:type, :seq, :line)")
                .bind("type", type)
                .bind("seq", checkpoint.link().seq())
                .bind("line", checkpoint.line())
                .then();
    }
}
