package dev.memgate.audit;

import dev.memgate.database.SqlColumns;
import dev.memgate.input.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** The partitions of the chain. Their bounded size keeps a search quick, and their bounded age lets retention drop them. */
@Component
@RequiredArgsConstructor
class ChainSegments {

    static final Duration MAX_AGE = Duration.ofDays(30);
    static final int MAX_EVENTS = 500_000;

    /** A growing segment is analysed again and again, which with the usual sample costs half as much as indexing it. */
    private static final String LIGHT_STATISTICS = """
            ALTER TABLE audit_event_%s ALTER seq SET STATISTICS 10, ALTER time SET STATISTICS 10,
                ALTER segment SET STATISTICS 10, ALTER terms SET STATISTICS 10, ALTER actor SET STATISTICS 0,
                ALTER hash SET STATISTICS 0, ALTER body SET STATISTICS 0""";

    private final DatabaseClient database;

    /**
     * @param earliest the time of its earliest event; events are sealed in nearly, not exactly, the order of their times
     */
    record Segment(int id, long firstSeq, long lastSeq, Instant openedAt, Instant earliest, Instant latest) {

        boolean isOpenAt(Instant now) {
            return lastSeq - firstSeq + 1 < MAX_EVENTS && now.isBefore(openedAt.plus(MAX_AGE));
        }

        boolean overlaps(Instant since, Instant until) {
            return earliest.isBefore(until) && !latest.isBefore(since);
        }

        boolean liesWithin(Instant since, Instant until) {
            return !earliest.isBefore(since) && latest.isBefore(until);
        }
    }

    /** An event with its place in the chain. */
    record Sealed(ChainLink link, String body) {}

    Mono<List<Segment>> newestFirst() {
        return select("ORDER BY id DESC").collectList();
    }

    /** The last event that the table holds. */
    Mono<ChainLink> tip() {
        return database.sql(
                        "SELECT seq, hash FROM audit_event WHERE segment = (SELECT max(id) FROM audit_segment) ORDER BY seq DESC LIMIT 1")
                .mapProperties(ChainLink.class)
                .one();
    }

    /** In order, the events after one and up to another. */
    Mono<List<Sealed>> read(long after, long upTo, int limit) {
        return database.sql(
                        "SELECT seq, hash, body FROM audit_event WHERE seq > :after AND seq <= :upTo ORDER BY seq LIMIT :limit")
                .bind("after", after)
                .bind("upTo", upTo)
                .bind("limit", limit)
                .map(row -> new Sealed(
                        new ChainLink(SqlColumns.number(row, "seq"), SqlColumns.text(row, "hash")),
                        SqlColumns.text(row, "body")))
                .all()
                .collectList();
    }

    /** Adds events to the newest segment, or to a new one when that is full or old, and returns the one used. */
    Mono<Segment> append(List<Sealed> events, Instant now) {
        long firstSeq = events.get(0).link().seq();
        return select("ORDER BY id DESC LIMIT 1")
                .singleOrEmpty()
                .flatMap(last -> last.isOpenAt(now) ? Mono.just(last) : open(last.id() + 1, firstSeq, now))
                .switchIfEmpty(Mono.defer(() -> open(1, firstSeq, now)))
                .publishOn(Schedulers.boundedElastic())
                .delayUntil(segment -> insert(segment.id(), events));
    }

    Mono<Void> drop(Segment segment) {
        var tables = database.sql("DROP TABLE IF EXISTS audit_event_%1$s, audit_receipt_%1$s".formatted(segment.id()));
        var row = database.sql("DELETE FROM audit_segment WHERE id = :id").bind("id", segment.id());
        return tables.then().then(row.then());
    }

    private Mono<Segment> open(int id, long firstSeq, Instant now) {
        String partition = "CREATE TABLE %1$s_%2$s PARTITION OF %1$s FOR VALUES IN (%2$s)";
        var insert = database.sql("INSERT INTO audit_segment VALUES (:id, :first, :first, :now, :now, :now)")
                .bindValues(Map.of("id", id, "first", firstSeq, "now", now));
        return Flux.just(
                        partition.formatted("audit_event", id),
                        partition.formatted("audit_receipt", id),
                        LIGHT_STATISTICS.formatted(id))
                .concatMap(statement -> database.sql(statement).then())
                .then(insert.then())
                .thenReturn(new Segment(id, firstSeq, firstSeq, now, now, now));
    }

    private Mono<Void> insert(int segment, List<Sealed> events) {
        var keys = new EventKeys();
        List<JsonNode> bodies =
                events.stream().map(event -> Json.MAPPER.readTree(event.body())).toList();
        return database.sql("""
                        WITH event AS (
                            SELECT seq::bigint, time::timestamptz, actor::bigint, terms::bigint[], subjects::bigint[], hash, body
                            FROM unnest(string_to_array(:seqs, chr(10)), string_to_array(:times, chr(10)),
                                        string_to_array(:actors, chr(10)), string_to_array(:terms, chr(10)),
                                        string_to_array(:subjects, chr(10)), string_to_array(:hashes, chr(10)),
                                        string_to_array(:bodies, chr(10)))
                                AS event(seq, time, actor, terms, subjects, hash, body)),
                        added AS (
                            INSERT INTO audit_event (seq, time, actor, segment, terms, hash, body)
                            SELECT seq, time, actor, :segment, terms, hash, body FROM event
                            RETURNING seq, time),
                        summed AS (
                            INSERT INTO audit_receipt AS held
                            SELECT subject, actor, count(*), min(time), max(time), max(seq), :segment
                            FROM event, unnest(subjects) AS subject
                            GROUP BY subject, actor
                            ON CONFLICT (subject, actor, segment) DO UPDATE
                            SET count = held.count + excluded.count,
                                first_at = least(held.first_at, excluded.first_at),
                                last_at = greatest(held.last_at, excluded.last_at),
                                last_seq = excluded.last_seq)
                        UPDATE audit_segment
                        SET last_seq = (SELECT max(seq) FROM added),
                            earliest = least(earliest, (SELECT min(time) FROM added)),
                            latest = greatest(latest, (SELECT max(time) FROM added))
                        WHERE id = :segment
                        """)
                .bind("segment", segment)
                .bind("seqs", JoinedLines.of(events, event -> event.link().seq()))
                .bind("times", JoinedLines.of(bodies, body -> body.path("time").asString()))
                .bind("actors", JoinedLines.of(bodies, keys::actor))
                .bind("terms", JoinedLines.of(bodies, body -> array(keys.of(body))))
                .bind("subjects", JoinedLines.of(bodies, body -> array(keys.received(body))))
                .bind("hashes", JoinedLines.of(events, event -> event.link().hash()))
                .bind("bodies", JoinedLines.of(events, Sealed::body))
                .then();
    }

    private static String array(Set<Long> numbers) {
        var array = new StringJoiner(",", "{", "}");
        numbers.forEach(number -> array.add(number.toString()));
        return array.toString();
    }

    private Flux<Segment> select(String order) {
        return database.sql("SELECT * FROM audit_segment " + order)
                .mapProperties(Segment.class)
                .all();
    }
}
